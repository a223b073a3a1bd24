//! What is known of the programs that handlers start.

/// Programs with options that write files or run commands: the words that start each,
/// and the mark that ends its options; empty where it has none that always works.
#[rustfmt::skip]
const DANGEROUS: &[(&str, &str)] = &[
    ("git log", "--end-of-options"), ("git show", "--end-of-options"), ("git diff", "--end-of-options"),
    ("git rev-list", "--end-of-options"), ("git shortlog", "--end-of-options"), ("git archive", "--end-of-options"),
    ("git clone", "--"), ("git fetch", "--"), ("git pull", "--"), ("git push", "--"), ("git ls-remote", "--"),
    ("git grep", "--"), ("git blame", ""), ("git rebase", ""),
    ("ssh", "--"), ("scp", "--"), ("rsync", "--"), ("tar", "--"), ("zip", "--"), ("sed", "--"), ("rg", "--"),
    ("curl", "--"), ("wget", "--"), ("yt-dlp", "--"), ("nmap", "--"), ("psql", "--"), ("man", "--"),
    ("find", ""), ("kubectl", ""), ("helm", ""),
];

/// Options that take no value, so that the word after one is a positional argument.
#[rustfmt::skip]
pub(crate) const SWITCHES: &[&str] = &[
    "--oneline", "--stat", "--name-only", "--name-status", "--numstat", "--cached", "--staged", "--no-pager",
    "--no-color", "--porcelain", "--short", "--quiet", "--json", "--silent", "--follow", "--graph", "--all",
];

/// `None` for a command whose options are not known to be dangerous.
pub(crate) fn end_of_options(words: &[&str]) -> Option<&'static str> {
    let program = words.first()?.rsplit('/').next()?;
    let fits = |command: &str| match command.split_once(' ') {
        Some((name, subcommand)) => name == program && words.contains(&subcommand),
        None => command == program,
    };
    DANGEROUS.iter().find(|(command, _)| fits(command)).map(|(_, end)| *end)
}

/// Whether `flag` makes a program or subcommand only tell what it would do.
pub(crate) fn rehearses(command: &str, flag: &str) -> bool {
    flag.contains("dry-run")
        || match command {
            "clean" | "push" | "add" | "rm" | "prune" => matches!(flag, "-n" | "-nd" | "-dn"),
            "apply" | "fmt" => matches!(flag, "--check" | "--stat" | "--numstat"),
            "kill" => flag == "-0",
            _ => false,
        }
}

/// Whether `flag` makes a program or subcommand that reads change something.
pub(crate) fn makes_a_writer(command: &str, flag: &str) -> bool {
    match command {
        "diff" | "log" | "show" => flag.split('=').next() == Some("--output"),
        "date" => flag == "-s" || flag.starts_with("--set"),
        _ => false,
    }
}

/// Whether a command only asks the machine something that it knows already.
pub(crate) fn is_brief(words: &[&str]) -> bool {
    matches!(words, ["git", action, ..] if is_among(action, "rev-parse config symbolic-ref branch status diff log show"))
        || words.first().is_some_and(|program| ends_at_once(program))
        || words.iter().any(|word| matches!(*word, "--version" | "-version"))
}

fn ends_at_once(program: &str) -> bool {
    is_among(
        program,
        "which where whereis ls ps pgrep pkill kill tasklist taskkill pwd whoami uname date hostname df mkdir open xdg-open \
         test stat lsof",
    )
}

/// Whether a program never reads its standard input.
pub(crate) fn ignores_stdin(program: &str) -> bool {
    ends_at_once(program) || is_among(program, "du osascript ffprobe")
}

fn is_among(program: &str, names: &str) -> bool {
    names.split(' ').any(|name| program.rsplit('/').next() == Some(name))
}
