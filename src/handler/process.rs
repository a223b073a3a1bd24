//! Calls that start a process or evaluate code.

use super::run::{Run, chain};
use super::text::outline;
use crate::catalog::library::programs;
use crate::catalog::library::{Launch, Shell};
use crate::eval::{CallTerm, Term, Value};
use crate::model::{Action, EffectDetail};
use crate::text::Vocabulary;

pub(super) struct Process<'a> {
    /// The program and its arguments, or one command line.
    pub command: Vec<Value<'a>>,
    /// The text that a shell or `eval` will interpret.
    pub script: Vec<Value<'a>>,
    pub shares_stdin: bool,
    pub is_remote: bool,
    /// Whether the call returns only when the process has ended, without yielding.
    pub blocks: bool,
}

static SHELLS: Vocabulary = Vocabulary::new("sh bash zsh dash cmd cmd.exe powershell powershell.exe pwsh pwsh.exe");
static READERS: Vocabulary = Vocabulary::new(
    "ls cat head tail grep rg wc du df ps which whoami uname uptime stat file whatis man ping dig nslookup echo date pwd",
);
static REMOVERS: Vocabulary = Vocabulary::new("rm rmdir shred kill pkill killall");
static WRITERS: Vocabulary = Vocabulary::new("mv cp mkdir touch chmod chown ln tee");
static TOOLS: Vocabulary = Vocabulary::new("git docker kubectl npm pnpm yarn pip cargo rustup helm systemctl brew");
static READING_COMMANDS: Vocabulary = Vocabulary::new(
    "status log diff show blame ls-files rev-parse describe grep ps images inspect logs get top list ls view info search
     outdated metadata tree version",
);
static WRITING_COMMANDS: Vocabulary = Vocabulary::new(
    "add commit push pull merge rebase checkout switch clone init install update upgrade apply create publish start
     stop restart new fmt fix",
);
static REMOVING_COMMANDS: Vocabulary = Vocabulary::new("rm rmi remove delete uninstall clean prune reset kill");

pub(super) fn started_by<'a>(run: &Run<'_, 'a>, launch: Launch, call: &'a CallTerm<'a>) -> Option<Process<'a>> {
    match launch {
        Launch::Direct { .. } if call.args.0.is_empty() => None,
        Launch::Direct { shell, blocks } => Some(started_directly(run, call, shell, blocks)),
        Launch::Built { shares_stdin, blocks } => started_by_builder(run, call, shares_stdin, blocks),
        Launch::Remote => {
            let line = vec![call.args.get(0, "command")?];
            Some(Process { command: line.clone(), script: line, shares_stdin: false, is_remote: true, blocks: false })
        }
    }
}

fn started_directly<'a>(run: &Run<'_, 'a>, call: &CallTerm<'a>, shell: Shell, blocks: bool) -> Process<'a> {
    let conventions = &run.libraries.conventions;
    let option = |key| run.option(call, key).filter(|value| !value.is_nullish());
    let given = call.args.0.iter().filter(|argument| argument.name().is_none_or(|name| name == "args"));
    let words =
        given.map(|argument| argument.value).filter(|word| word.object().is_none() && word.function().is_none());
    let command: Vec<_> = words.flat_map(items).collect();
    let shares_stdin = if command.first().and_then(|program| program.as_str()).is_some_and(programs::ignores_stdin) {
        false
    } else if conventions.children_share_stdin {
        option("stdin").is_none() && option("input").is_none() && call.args.more_names().is_none()
    } else {
        option("stdio").and_then(|stdio| items(stdio).first()?.as_str()) == Some("inherit")
    };
    let asks_for_shell = option("shell").is_some_and(|shell| shell.as_bool() == Some(true) || shell.as_str().is_some());
    let script = if shell == Shell::OnRequest && !asks_for_shell {
        shell_script(&command).into_iter().collect()
    } else if conventions.shell_gets_all_words {
        command.clone()
    } else {
        command.iter().take(1).copied().collect()
    };
    Process { command, script, shares_stdin, is_remote: false, blocks }
}

fn started_by_builder<'a>(
    run: &Run<'_, 'a>,
    call: &'a CallTerm<'a>,
    shares_stdin: bool,
    blocks: bool,
) -> Option<Process<'a>> {
    let root = chain(call).last()?;
    let is_built_here = root.callee.external().is_some();
    // Settings may be chained, or made one statement at a time.
    let earlier = run.calls().map(|(other, _)| other).take_while(|other| !std::ptr::eq(*other, call));
    let settings: Vec<_> =
        earlier.filter(|other| chain(other).last().is_some_and(|start| std::ptr::eq(start, root))).collect();
    let words = settings.iter().filter(|setting| matches!(setting.name(), Some("new" | "arg" | "args")));
    let command: Vec<_> = words.filter_map(|setting| setting.args.at(0)).flat_map(items).collect();
    let sets_stdin = settings.iter().any(|setting| setting.name() == Some("stdin"));
    Some(Process {
        script: shell_script(&command).into_iter().collect(),
        command,
        shares_stdin: shares_stdin && is_built_here && !sets_stdin,
        is_remote: false,
        blocks,
    })
}

fn items(value: Value<'_>) -> Vec<Value<'_>> {
    match value.list() {
        Some(list) => list.items().iter().map(|item| item.value).collect(),
        None => vec![value],
    }
}

/// The script of `sh -c script` or `node -e script`.
fn shell_script<'a>(command: &[Value<'a>]) -> Option<Value<'a>> {
    let program = command.first()?.as_str()?;
    let flags: &[&str] = match program.rsplit('/').next()? {
        "python" | "python3" => &["-c"],
        "node" | "osascript" | "perl" | "ruby" => &["-e"],
        name if SHELLS.has(name) => &["-c", "-lc", "/c", "/C", "-Command", "-command"],
        _ => return None,
    };
    let flag = command.iter().position(|part| part.as_str().is_some_and(|word| flags.contains(&word)))?;
    command.get(flag + 1).copied()
}

impl<'a> Process<'a> {
    pub(super) fn evaluating(code: Value<'a>) -> Self {
        Self { command: Vec::new(), script: vec![code], shares_stdin: false, is_remote: false, blocks: false }
    }

    /// False when the script is for `eval` or for another interpreter.
    pub(super) fn is_for_a_shell(&self) -> bool {
        let Some(first) = self.command.first() else { return false };
        let program = first.as_str().filter(|_| shell_script(&self.command).is_some());
        program.and_then(|path| path.rsplit('/').next()).is_none_or(|name| SHELLS.has(name))
    }

    /// What it does, and the words of the command that tell.
    pub(super) fn effect(&self) -> (Action, EffectDetail) {
        let is_known = |value: &&Value<'_>| !matches!(value.term(), Some(Term::Element(_)));
        let line =
            self.command.iter().take(6).filter(is_known).map(|part| outline(*part)).collect::<Vec<_>>().join(" ");
        let mut words = line.split_whitespace();
        let program = words.next().filter(|word| !word.contains(crate::text::HOLE)).unwrap_or("");
        if program.is_empty() {
            let is_eval = self.command.is_empty() && !self.script.is_empty();
            let unnamed = EffectDetail::Process { program: None, subcommand: None };
            return (Action::Run, if is_eval { EffectDetail::Eval } else { unnamed });
        }
        let mut next = words.next();
        // These options stand before the subcommand, and take a value.
        while matches!(next, Some("-C" | "-c" | "-n" | "--namespace" | "--context" | "--git-dir")) {
            next = words.nth(1);
        }
        let is_group = |word: &&str| matches!(*word, "container" | "image" | "volume" | "network" | "system");
        let group = next.filter(|word| program == "docker" && is_group(word));
        let next = if group.is_some() { words.next() } else { next };
        let subcommand = next.filter(|word| TOOLS.has(program) && word.starts_with(char::is_alphabetic));
        let (word, reads, writes, removes) = match subcommand {
            Some(word) => (word, &READING_COMMANDS, &WRITING_COMMANDS, &REMOVING_COMMANDS),
            None => (program, &READERS, &WRITERS, &REMOVERS),
        };
        let mut parts = self.command.iter().flat_map(|part| part.alternatives()).map(outline);
        let turns = |flag: &str| programs::rehearses(word, flag) || programs::makes_a_writer(word, flag);
        let is_turned = parts.any(|part| part.split_whitespace().any(turns));
        let action = match word {
            _ if line.contains(['>', ';', '|', '&']) || is_turned => Action::Run,
            _ if reads.has(word) => Action::Read,
            _ if writes.has(word) => Action::Change,
            _ if removes.has(word) => Action::Delete,
            _ => Action::Run,
        };
        let subcommand = subcommand.map(|word| group.map_or(word.to_owned(), |group| format!("{group} {word}")));
        (action, EffectDetail::Process { program: Some(program.to_owned()), subcommand })
    }
}
