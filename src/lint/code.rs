//! Signs in the text of a script, in whichever language. Where a sign is unclear, it counts for the script.

pub const QUOTES: [char; 2] = ['"', '\''];
const TRIPLE_QUOTE: &str = "\"\"\"";

/// The text without its comments and doc strings.
pub fn without_comments(text: &str) -> String {
    let (mut code, mut block_end, mut in_string) = (String::with_capacity(text.len()), None, false);
    for line in text.lines() {
        let mut rest = line.trim_start();
        if let Some((after, end)) = opens_block(rest).filter(|_| block_end.is_none() && !in_string) {
            (rest, block_end) = (after, Some(end));
        }
        if block_end.is_some() {
            block_end.take_if(|end| rest.contains(*end));
        } else if !rest.starts_with("//") && (!rest.starts_with('#') || rest.starts_with("#!")) {
            in_string ^= line.matches(TRIPLE_QUOTE).count() % 2 == 1;
            code.extend([before_comment(line), "\n"]);
        }
    }
    code
}

/// The rest of a line that opens a doc string or a block comment, and the mark that will close it.
fn opens_block(line: &str) -> Option<(&str, &'static str)> {
    // In a shell's `case`, `/*)` is a pattern.
    let comment = line.strip_prefix("/*").filter(|rest| rest.is_empty() || rest.starts_with(['*', ' ']));
    comment.map(|rest| (rest, "*/")).or(line.strip_prefix(TRIPLE_QUOTE).map(|rest| (rest, TRIPLE_QUOTE)))
}

fn before_comment(line: &str) -> &str {
    let is_unquoted = |code: &&str| QUOTES.iter().all(|quote| code.matches(*quote).count() % 2 == 0);
    // In jq and Python, `//` is an operator.
    let split = line.rsplit_once(" # ").or_else(|| line.rsplit_once("; // "));
    split.map(|(code, _)| code).filter(is_unquoted).unwrap_or(line)
}

pub fn has_any(code: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| code.contains(sign))
}

/// The code before and after each place where `name` stands as a whole word.
pub fn surroundings<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let continues = |c: char| c.is_alphanumeric() || "_-".contains(c);
    code.match_indices(name)
        .map(|(at, _)| (&code[..at], &code[at + name.len()..]))
        .filter(move |(before, after)| !before.ends_with(continues) && !after.starts_with(continues))
}

pub fn reads_stdin(code: &str) -> bool {
    const SIGNS: &[&str] = &["$(cat)", "$(cat -", "$(cat 2>", "stdin", "Stdin", "STDIN", "Sync(0", "read -r"];
    has_any(code, SIGNS) || code.lines().any(|line| line.contains("$(jq ") && !line.contains('<'))
}

pub fn exits_with_two(code: &str) -> bool {
    has_any(code, &["exit 2", "exit(2)", "Exit(2)", "exitCode = 2", "return 2"])
}

/// Whether the code has a way to refuse, by its exit status or in JSON.
pub fn refuses(code: &str) -> bool {
    const VALUES: &[&str] = &["\"deny\"", "'deny'", "\"block\"", "'block'", "\\\"deny", "\\\"block"];
    exits_with_two(code) || has_any(code, VALUES) && has_any(code, &["ecision", "behavior"])
}

/// Whether the text is worded as a refusal.
pub fn objects(text: &str) -> bool {
    const WORDS: &[&str] = &["blocked", "blocking", "denied", "not allowed", "refus", "forbid", "prohibit"];
    has_any(&text.to_lowercase(), WORDS)
}
