//! Guesses at strings that a regular expression matches. The caller checks them.

use std::{iter::Peekable, str::Chars};

const MOST: usize = 32;
/// The work grows with the square of the length.
const LONGEST_SOURCE: usize = 2000;

pub fn witnesses(source: &str) -> Vec<String> {
    if source.len() > LONGEST_SOURCE {
        return Vec::new();
    }
    alternatives(&mut source.chars().peekable(), 0)
}

/// Reads up to the `)` that ends the group.
fn alternatives(chars: &mut Peekable<Chars>, depth: usize) -> Vec<String> {
    let (mut done, mut current) = (Vec::new(), vec![String::new()]);
    while let Some(c) = chars.next() {
        let mut atoms = match c {
            ')' => break,
            '|' => {
                done.append(&mut std::mem::replace(&mut current, vec![String::new()]));
                continue;
            }
            '(' if depth < 16 => group(chars, depth),
            '[' => {
                let class: String = chars.by_ref().take_while(|&c| c != ']').collect();
                vec![class.chars().next().filter(|c| !"^\\".contains(*c)).unwrap_or('x').to_string()]
            }
            '\\' => match chars.next() {
                Some('b' | 'B') | None => vec![String::new()],
                Some('d') => vec!["1".into()],
                Some('w' | 'S') => vec!["x".into()],
                Some(escaped) => vec![escaped.to_string()],
            },
            '.' if matches!(chars.peek(), Some('*' | '+')) => vec!["demo".into()],
            '.' => vec![".".into(), "x".into()],
            '^' | '$' => vec![String::new()],
            literal => vec![literal.to_string()],
        };
        while let Some(repeat) = chars.next_if(|c| "*+?".contains(*c)) {
            atoms.extend((repeat != '+').then(String::new));
        }
        current = current
            .iter()
            .flat_map(|start| atoms.iter().map(move |atom| format!("{start}{atom}")))
            .take(MOST)
            .collect();
    }
    done.append(&mut current);
    done.truncate(MOST * 4);
    done
}

fn group(chars: &mut Peekable<Chars>, depth: usize) -> Vec<String> {
    let mut looks_around = false;
    if chars.next_if_eq(&'?').is_some() {
        looks_around = matches!(chars.find(|c| ":=!>".contains(*c)), Some('=' | '!'));
    }
    let inside = alternatives(chars, depth + 1);
    if looks_around { vec![String::new()] } else { inside }
}
