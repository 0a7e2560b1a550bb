//! Programs that run the command that follows them.

/// How to get past a wrapper's own arguments.
struct Wrapper {
    names: &'static [&'static str],
    /// The flags whose value is the next word.
    valued: &'static [&'static str],
    /// Which other flags the client reads past.
    knows: fn(&str) -> bool,
    /// The words between the flags and the command.
    operands: usize,
    /// The flag whose value is a whole command line.
    command_flag: Option<&'static str>,
}

const ANY: Wrapper = Wrapper { names: &[], valued: &[], knows: |_| true, operands: 0, command_flag: None };

const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: &["timeout"],
        valued: &["-k", "-s", "--signal", "--kill-after"],
        knows: |flag| {
            matches!(flag, "-v" | "--verbose" | "--foreground" | "--preserve-status")
                || ["--signal=", "--kill-after=", "-k", "-s"].iter().any(|start| flag.starts_with(start))
        },
        operands: 1,
        ..ANY
    },
    Wrapper { names: &["nice"], valued: &["-n"], knows: |flag| flag[1..].parse::<u32>().is_ok(), ..ANY },
    Wrapper {
        names: &["stdbuf"],
        knows: |flag| flag.len() > 2 && flag[1..].starts_with(['i', 'o', 'e']),
        ..ANY
    },
    Wrapper { names: &["time", "command"], knows: |flag| flag == "-p", ..ANY },
    Wrapper { names: &["env"], valued: &["-u", "-C", "--unset", "--chdir"], command_flag: Some("-S"), ..ANY },
    Wrapper {
        names: &["sudo", "doas", "pkexec"],
        valued: &["-u", "-g", "-C", "-D", "-h", "-p", "-U", "--user", "--group"],
        ..ANY
    },
    Wrapper {
        names: &["xargs"],
        valued: &[
            "-I",
            "-n",
            "-P",
            "-L",
            "-d",
            "-a",
            "-E",
            "-s",
            "--max-args",
            "--max-procs",
            "--delimiter",
            "--arg-file",
            "--max-chars",
        ],
        ..ANY
    },
    Wrapper { names: &["exec"], valued: &["-a"], ..ANY },
    Wrapper { names: &["watch"], valued: &["-n", "--interval"], ..ANY },
    Wrapper { names: &["ionice"], valued: &["-c", "-n"], ..ANY },
    Wrapper { names: &["strace", "ltrace"], valued: &["-e", "-o", "-p", "-s"], ..ANY },
    Wrapper { names: &["nsenter"], valued: &["-t"], ..ANY },
    Wrapper { names: &["flock"], valued: &["-w", "-E"], operands: 1, command_flag: Some("-c"), ..ANY },
    Wrapper { names: &["script"], operands: 1, command_flag: Some("-c"), ..ANY },
    Wrapper { names: &["chrt", "taskset"], operands: 1, ..ANY },
    Wrapper { names: &["nohup", "builtin", "noglob", "nocorrect", "setsid", "unshare"], ..ANY },
];

pub enum Wrapped {
    /// The command starts at this word.
    From(usize),
    /// This word is a whole command line.
    Line(usize),
}

fn find(program: &str) -> Option<&'static Wrapper> {
    let name = program.rsplit('/').next()?;
    WRAPPERS.iter().find(|wrapper| wrapper.names.contains(&name))
}

pub fn is_wrapper(program: &str) -> bool {
    find(program).is_some()
}

fn is_duration(word: &str) -> bool {
    let number = word.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(word);
    number.splitn(2, '.').all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Where the wrapped command is, if `words` start with a wrapper.
pub fn unwrap<S: AsRef<str>>(words: &[S]) -> Option<Wrapped> {
    let word = |index: usize| words.get(index).map(S::as_ref);
    let wrapper = find(word(0)?)?;
    let (mut at, mut operands) = (1, wrapper.operands);
    loop {
        match word(at)? {
            "--" => at += 1,
            flag if Some(flag) == wrapper.command_flag => return word(at + 1).map(|_| Wrapped::Line(at + 1)),
            flag if wrapper.valued.contains(&flag) => at += 2,
            flag if flag.starts_with('-') => at += (wrapper.knows)(flag).then_some(1)?,
            setting if setting.contains('=') && matches!(wrapper.names[0], "env" | "sudo") => at += 1,
            operand if operands > 0 => {
                (at, operands) = (wrapper.names != ["timeout"] || is_duration(operand))
                    .then_some((at + 1, operands - 1))?;
            }
            line if wrapper.names == ["watch"] && line.contains(' ') => return Some(Wrapped::Line(at)),
            _ => return Some(Wrapped::From(at)),
        }
    }
}
