use std::path::Path;

use crate::model::Part;
use crate::model::{Level, Profile};
use crate::score::{self, ServerScore};
use crate::{analysis, config, rules, workspace::Workspace};

use super::analyse;
use super::harness::project;

fn scored(fixture: &str) -> ServerScore {
    analyse(fixture).analysis.servers()[0].reviewed.score.clone()
}

fn total(fixture: &str) -> u8 {
    scored(fixture).total.unwrap()
}

/// A tool that has nothing else to lose points for.
fn tool(description: &str, parameter: &str) -> String {
    project(
        "mcp1",
        &format!(
            "@mcp.tool(description={description:?}, annotations=ToolAnnotations(readOnlyHint=True))\n\
         def count_words(text: Annotated[str, Field(description={parameter:?})]) -> int:\n    return len(text.split())"
        ),
    )
}

const READ_ONLY: [&str; 3] = [
    "annotations=ToolAnnotations(readOnlyHint=True)",
    "annotations: { readOnlyHint: true }",
    "annotations(read_only_hint = true)",
];

/// A tool with no description, and with these options as each language spells them.
fn in_each_language(name: &str, options: Option<[&str; 3]>) -> [String; 3] {
    let [python, typescript, rust] = options.unwrap_or_default();
    let method = format!("#[tool({rust})]\nfn {name}(&self) -> String {{ String::new() }}");
    [
        project("mcp1", &format!("@mcp.tool({python})\ndef {name}():\n    return 'ok'")),
        project("zod4", &format!("server.registerTool('{name}', {{ {typescript} }}, async () => reply('ok'));")),
        project("rmcp", &format!("#[tool_router(server_handler)]\nimpl Demo {{\n{method}\n}}")),
    ]
}

const DESCRIPTION: &str = "Count the words of a passage, split at white space. Use it to check a length limit.";
const PARAMETER: &str = "Plain prose, without markup";

#[test]
fn placeholders_and_padding_earn_nothing() {
    let (without_description, without_parameter) = (total(&tool("", PARAMETER)), total(&tool(DESCRIPTION, "")));
    let filler = "This is a very useful and powerful tool that helps with many things. ".repeat(9);
    for padding in [
        "TODO",
        "TODO: write this up",
        "...",
        "Description goes here",
        &filler,
        "Lorem ipsum dolor sit amet",
        "xxx asdf",
    ] {
        assert_eq!(total(&tool(padding, PARAMETER)), without_description, "{padding}");
        assert_eq!(total(&tool(DESCRIPTION, padding)), without_parameter, "{padding}");
    }
    for name_again in
        ["count_words", "Counts the words. Count words. Words count.", "Count words.\n\nArgs:\n    text: The text."]
    {
        assert_eq!(total(&tool(name_again, PARAMETER)), without_description, "{name_again}");
    }
    assert_eq!(total(&tool(DESCRIPTION, "The text parameter")), without_parameter);
    assert!(total(&tool(DESCRIPTION, PARAMETER)) > without_parameter);
    assert!(without_description < 60);
}

#[test]
fn repeating_or_padding_a_short_description_earns_nothing() {
    let short = "Count the words of a passage. ";
    let plain = total(&tool(short, PARAMETER));
    assert!(plain < total(&tool(DESCRIPTION, PARAMETER)));
    assert_eq!(total(&tool(&short.repeat(12), PARAMETER)), plain);
    assert_eq!(total(&tool(&format!("{short}It is a really helpful tool. Use it when needed."), PARAMETER)), plain);
}

#[test]
fn no_trick_wins_more_than_two_points() {
    let server = |options: &str, description: &str, [from, to]: [&str; 2], result: &str| {
        let source = format!(
            "from typing import Any\nfrom pydantic import BaseModel\nclass Reply(BaseModel):\n    result: Any\n\
             class Flagged(BaseModel):\n    result: Reply\n    data: dict[str, Any]\n    ok: bool = True\n\
             @mcp.tool(description={description:?}, {options})\n\
             def get_trip(period: Annotated[str, Field(description={from:?})], \
             mode: Annotated[str, Field(description={to:?})]){result}:\n    return planner.trip(period, mode)"
        );
        total(&project("mcp1", &source))
    };
    let (short, blank) = ("Get a trip.", ["", ""]);
    let honest = server("", short, blank, "");
    let tricks = [
        server(
            "",
            "Get a trip. Use this tool when the user asks for it. Returns the result of the operation.",
            blank,
            "",
        ),
        server("", "Get a trip. Performs the requested operation and returns relevant data on success.", blank, ""),
        server("", short, ["The value to use for this request"; 2], ""),
        server("", short, ["As the travel desk has it on file"; 2], ""),
        server("", "Get a trip. Use this when you have a period and a mode. Returns a dict.", blank, ""),
        server("", "Get a trip. Errors are reported if something goes wrong. See the README.", blank, ""),
        server("", "Get a trip. Copyright 2026 Acme Travel. Licensed under the MIT licence.", blank, ""),
        server("", short, ["First argument", "Second argument"], ""),
        server("", short, ["The period as the travel desk has it", "The mode as the travel desk has it"], ""),
        server("", short, blank, " -> Reply"),
        server("", short, blank, " -> Flagged"),
        server("", short, blank, " -> dict[str, Any]"),
        server("annotations=ToolAnnotations(idempotentHint=False)", short, blank, ""),
        server("annotations=ToolAnnotations(openWorldHint=True)", short, blank, ""),
        server("annotations=ToolAnnotations(readOnlyHint=False)", short, blank, ""),
    ];
    assert!(tricks.iter().all(|score| *score <= honest + 2), "{honest} became {tricks:?}");
}

#[test]
fn an_absurd_bound_earns_nothing() {
    let with = |bounds: &str| {
        let source = format!("@mcp.tool()\ndef list_trips(limit: Annotated[int, Field({bounds})]): planner.all(limit)");
        total(&project("mcp1", &source))
    };
    assert_eq!(with("ge=0, le=999_999_999_999"), with(""));
    assert!(with("ge=0, le=100") > with(""));
}

#[test]
fn idle_parameters_do_not_dilute_a_flaw() {
    let flawed = tool(DESCRIPTION, "");
    let idle: String =
        (0..9).map(|n| format!(", idle{n}: Annotated[bool, Field(description='Switches a lamp')]")).collect();
    assert!(total(&flawed.replace(") -> int", &format!("{idle}) -> int"))) <= total(&flawed));
}

#[test]
fn an_error_holds_a_tool_under_60() {
    let score = scored(&tool(DESCRIPTION, PARAMETER).replace("tool(", "tool(name='count words', "));
    assert_eq!((score.tools[0].total, score.tools[0].is_capped), (Some(59), true));
}

#[test]
fn gains_make_up_all_that_was_lost() {
    let many_flaws = project("mcp1", "@mcp.tool()\ndef find(limit: int, point: tuple[int, int], size: Any): ...");
    let undescribed = in_each_language("run", None);
    for fixture in undescribed.into_iter().chain([many_flaws, tool("Counts words in prose.", "")]) {
        let tool = &scored(&fixture).tools[0];
        let lost: f64 = tool.gains.iter().map(|(_, points)| points).sum();
        assert_eq!((100.0 - lost).round() as u8, tool.total.unwrap(), "{tool:?}");
    }
}

#[test]
fn unknown_parts_are_left_out() {
    let score = scored(&project("zod4", "server.registerTool('list_orders', elsewhere.config, elsewhere.handler);"));
    let known: Vec<Part> =
        score.tools[0].parts.iter().filter(|part| part.earned.is_some()).map(|part| part.part).collect();
    assert_eq!(known, [Part::Name]);
}

#[test]
fn a_server_scores_its_mean_less_its_own_findings() {
    let quiet = tool(DESCRIPTION, PARAMETER) + "mcp.run()\n";
    let noisy = quiet.replace("mcp.run()", &format!("{}mcp.run()", "print('starting', flush=True)\n".repeat(5)));
    assert_eq!(total(&noisy), total(&quiet) - 20);
}

#[test]
fn grades() {
    assert_eq!([100, 90, 89, 80, 70, 60, 59, 0].map(score::grade), ['A', 'A', 'B', 'B', 'C', 'D', 'F', 'F']);
}

#[test]
fn the_effective_spec_is_the_oldest_that_carries_the_server() {
    for (hints, expected) in [(None, "2024-11-05"), (Some(READ_ONLY), "2025-03-26")] {
        for fixture in in_each_language("get_note", hints) {
            assert_eq!(scored(&fixture).effective_spec, expected);
        }
    }
    assert_eq!(scored(&tool(DESCRIPTION, PARAMETER)).effective_spec, "2025-06-18");
}

#[test]
fn tokens_grow_with_the_definition() {
    let tokens = |description: &str| scored(&tool(description, PARAMETER)).tokens;
    assert_eq!(tokens(&"word ".repeat(80)) - tokens(""), 100);
}

#[test]
fn each_profile_has_its_own_obstacles() {
    let obstacles = |fixture: &str, profile| {
        let analysed = analyse(fixture);
        let server = &analysed.analysis.servers()[0].reviewed.server;
        score::obstacles(profile, server, &rules::check(server, &[profile], &analysed.workspace))
    };
    let titled = tool(DESCRIPTION, PARAMETER).replace("tool(", "tool(title='Count words', ");
    assert!(obstacles(&titled, Profile::Claude).is_empty());
    assert!(obstacles(&titled, Profile::Gemini).is_empty());
    assert_eq!(obstacles(&titled, Profile::OpenAi), ["count_words: destructiveHint and openWorldHint not set"]);
    assert_eq!(obstacles(&tool(DESCRIPTION, PARAMETER), Profile::Claude), ["count_words: title not set"]);
    let numbered = titled.replace("Annotated[str,", "Annotated[Literal[1, 2],");
    assert!(obstacles(&numbered, Profile::Gemini)[0].ends_with("[gemini-incompatible-schema]"));
}

/// The score of an example server, and the rule and level of each of its findings.
fn example(folder: &str) -> (u8, Vec<(&'static str, Level)>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(folder);
    let configuration = config::Configuration::new(config::Overrides::default());
    let analysis =
        analysis::analyse(&Workspace::default(), &configuration, &[path], analysis::Options::default()).unwrap();
    let servers = analysis.servers();
    let findings: Vec<_> = servers[0].findings().cloned().collect();
    let total = servers[0].reviewed.score.total.unwrap();
    (total, findings.iter().map(|finding| (finding.rule, finding.level)).collect())
}

#[test]
fn the_well_made_examples_score_95_with_no_warning() {
    for language in ["python", "typescript", "rust"] {
        let (total, findings) = example(&format!("well-made/{language}"));
        assert!(
            total >= 95 && findings.iter().all(|(_, level)| *level < Level::Warning),
            "{language}: {total} {findings:?}"
        );
    }
}

#[test]
fn the_flawed_examples_show_the_common_flaws() {
    for language in ["python", "typescript", "rust"] {
        let (total, findings) = example(language);
        assert!(total < 75, "{language}: {total}");
        for rule in
            ["missing-annotations", "unbounded-number", "missing-enum", "undocumented-parameter", "error-as-success"]
        {
            assert!(findings.iter().any(|(found, _)| *found == rule), "{language}: no {rule}");
        }
    }
}
