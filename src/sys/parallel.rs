use std::thread;

/// Below this many items, starting a thread costs more than it saves.
const WORTH_A_THREAD: usize = 200;

/// Maps the items in order, on several cores if there are many.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let serial = |share: &[T]| share.iter().map(&work).collect::<Vec<U>>();
    if items.len() < 2 * WORTH_A_THREAD {
        return serial(items);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut shares = items.chunks(items.len().div_ceil(cores).max(WORTH_A_THREAD));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let others: Vec<_> = shares.map(|share| scope.spawn(move || serial(share))).collect();
        let mut results = serial(own);
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
