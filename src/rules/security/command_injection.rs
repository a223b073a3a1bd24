use indexmap::IndexSet;

use super::exposure::{DOUBT, draft_for, exposures};
use crate::model::{Level, Part, Sink};
use crate::rules::{Check, Cost, Draft, Example, Review, Rule, ToolView};
use crate::text::{and_list, has_any, has_stem, name_words};

pub(super) static RULE: Rule = Rule {
    name: "command-injection",
    level: Level::Error,
    summary: "Free text reaches a shell or eval",
    reads_all_definitions: true,
    cost: Cost::once(Part::Inputs, 15.0),
    what: "Reports a string argument that reaches a shell command, AppleScript, PowerShell or `eval` unquoted. Each test \
           on the way is tried on sample attacks, and counts only if it stops them all. Behind a test that cannot be \
           read, or a test that such a file exists, it is one `warning` for the call. It is a `warning` over SSH too, where the shell is not known. \
           A tool whose purpose is to run the caller's \
           command or code is left alone. The error holds the server's score under 60.",
    why: "Any page or file that the model has read can steer the argument, and so run commands as the user.",
    references: &[("CWE-78: command injection", "https://cwe.mitre.org/data/definitions/78.html")],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def describe_program(program: Annotated[str, Field(description="Name of an installed program")]) -> str:
    """Return the one-line summary from the manual page of a program."""
    return subprocess.check_output(f"whatis {program}", shell=True, stdin=subprocess.DEVNULL, text=True)
"#,
    )
    .mended(&[(r#"f"whatis {program}", shell=True"#, r#"["whatis", "--", program]"#)]),
    check: Check::Tool(check),
    ..Rule::BASE
};

const RUNNING: &[&str] =
    &["run", "execute", "exec", "eval", "evaluate", "shell", "bash", "terminal", "command", "repl", "start"];
const PROGRAMS: &[&str] = &["command", "commands", "cmd", "code", "script", "shell", "source"];
/// With `code`, these name a program whatever the tool is called, as `country` or `error` do not.
const KINDS_OF_CODE: &[&str] = &["python", "javascript", "js", "function", "script"];

fn check(_: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let opening = &tool.description_words()[..tool.description_words().len().min(1)];
    let runs = has_any(&tool.words, RUNNING) || has_stem(opening, &["run", "execute", "evaluate"]);
    let exposed: Vec<_> = exposures(tool)
        .into_iter()
        .filter(|exposure| matches!(exposure.sink, Sink::Shell | Sink::RemoteShell))
        .collect();
    // Beside a command that the caller writes, another argument gives nothing more.
    let is_program = |parameter: &str| {
        let words = name_words(parameter);
        (runs && has_any(&words, PROGRAMS)) || (has_any(&words, &["code"]) && has_any(&words, KINDS_OF_CODE))
    };
    if exposed.iter().any(|exposure| is_program(&exposure.used.parameter)) {
        return;
    }
    let rest = "reaches a shell or eval as it was given, so whoever steers the model can run any code. Pass it as one item \
                of an argument list, with no shell, or parse it.";
    let remote = "reaches the command line of another machine as it was given, so whoever steers the model may run any \
                  command there. Quote it for that machine.";
    for exposure in &exposed {
        let at_same_call = Vec::from_iter(exposed.iter().filter(|other| other.used.span == exposure.used.span));
        // One change mends the call, so a doubtful argument adds nothing to a certain one, or to the first.
        let leads = at_same_call.iter().all(|it| !it.is_certain) && std::ptr::eq(at_same_call[0], exposure);
        drafts.push(match exposure.sink {
            Sink::RemoteShell => exposure.draft(tool, remote, Level::Warning).level(Level::Warning),
            _ if exposure.is_certain => exposure.draft(tool, rest, Level::Warning).grave(true),
            _ if leads => {
                let names = IndexSet::<_>::from_iter(at_same_call.iter().map(|it| &it.used.parameter));
                let message = format!(
                    "A shell or eval is given {}, whose characters may run as code. Pass each argument as one item of \
                     a list, with no shell, or parse it. {DOUBT}",
                    and_list(names)
                );
                draft_for(tool, exposure.used, message).level(Level::Warning).grave(true)
            }
            _ => continue,
        });
    }
}
