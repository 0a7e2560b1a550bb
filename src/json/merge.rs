use std::collections::HashMap;

use serde_json::{Map, Value};

/// Makes the change from `base` to `wanted` in `current`, keeping what else has changed there.
/// `None` stands for an absent value, objects merge by key, and arrays as bags of whole items.
/// The outer `None` is a conflict.
pub fn merge(base: Option<&Value>, wanted: Option<&Value>, current: Option<&Value>) -> Option<Option<Value>> {
    if base == wanted || current == wanted {
        return Some(current.cloned());
    }
    if current == base {
        return Some(wanted.cloned());
    }
    let all = |test: fn(&Value) -> bool| [base, wanted, current].into_iter().flatten().all(test);
    if all(Value::is_object) {
        let mut merged = Map::new();
        for key in [current, wanted].into_iter().flatten().filter_map(Value::as_object).flat_map(Map::keys) {
            let [base, wanted, current] = [base, wanted, current].map(|side| side?.get(key));
            merged.extend(merge(base, wanted, current)?.map(|value| (key.clone(), value)));
        }
        return Some((!merged.is_empty()).then_some(merged.into()));
    }
    if all(Value::is_array) {
        let [base, wanted, current] =
            [base, wanted, current].map(|side| side.and_then(Value::as_array).into_iter().flatten());
        let mut surplus: HashMap<&Value, isize> = HashMap::new();
        base.for_each(|item| *surplus.entry(item).or_default() += 1);
        wanted.clone().for_each(|item| *surplus.entry(item).or_default() -= 1);
        // Each item that is dropped or added settles one of the difference.
        let mut settles = |item: &Value, sign: isize| {
            surplus.get_mut(item).filter(|count| count.signum() == sign).map(|count| *count -= sign).is_some()
        };
        let mut merged: Vec<Value> = current.filter(|item| !settles(item, 1)).cloned().collect();
        merged.extend(wanted.filter(|item| settles(item, -1)).cloned());
        return Some((!merged.is_empty()).then_some(merged.into()));
    }
    None
}
