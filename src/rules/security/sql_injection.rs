use super::exposure::exposures;
use crate::model::{Level, Part, Sink};
use crate::rules::{Check, Cost, Draft, Example, ParameterView, Review, Rule, ToolView};
use crate::text::mentions;

pub(super) static RULE: Rule = Rule {
    name: "sql-injection",
    level: Level::Warning,
    summary: "Free text is spliced into SQL",
    reads_all_definitions: true,
    cost: Cost::once(Part::Inputs, 8.0),
    what: "Reports a string argument that is formatted into an SQL statement without being escaped, looked up or held \
           to a test that stops a quote. A tool whose purpose is to run SQL is left alone, unless it takes a \
           statement for a read by its first word on a connection that can write. It is `info` where another tool of \
           the server runs any statement.",
    why: "A quote in the value breaks the query, and a crafted value reads or changes other rows.",
    references: &[("CWE-89: SQL injection", "https://cwe.mitre.org/data/definitions/89.html")],
    example: Example::python(
        r#"
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def count_loans(title: Annotated[str, Field(description="Exact title of the book")]) -> int:
    """Count how often one book was lent since the library opened."""
    db = sqlite3.connect("library.db")
    return db.execute(f"SELECT count(*) FROM loans WHERE title = '{title}'").fetchone()[0]
"#,
    )
    .mended(&[("f\"SELECT", "\"SELECT"), ("'{title}'\"", "?\", (title,)")]),
    check: Check::Tool(check),
    ..Rule::BASE
};

fn check(review: &Review, tool: &ToolView, drafts: &mut Vec<Draft>) {
    let exposed = exposures(tool);
    let takes_sql =
        tool.parameters.iter().any(|it| it.is_named(&["sql", "where", "clause", "statement"]) || is_told_as_sql(it))
            || exposed.iter().any(|exposure| matches!(exposure.sink, Sink::Statement | Sink::StatementByFirstWord));
    for exposure in &exposed {
        let rest = match exposure.sink {
            Sink::Sql if !takes_sql => {
                "is spliced into SQL, so a quote in it breaks the query or rewrites it. Bind it as a parameter, escape it, \
                 or check it against the known names."
            }
            Sink::StatementByFirstWord => {
                "is taken for a read by its first word, which lets writes through, such as one after WITH or a semicolon \
                 in most databases. Use a read-only connection or account."
            }
            _ => continue,
        };
        let draft = exposure.draft(tool, rest, Level::Info);
        let gains_nothing = exposure.sink == Sink::Sql && review.tools.iter().any(runs_any_statement);
        drafts.push(if gains_nothing { draft.level(Level::Info) } else { draft });
    }
}

fn is_told_as_sql(parameter: &ParameterView) -> bool {
    parameter.is_named(&["query"]) && parameter.description().known().is_some_and(|text| mentions(text, "SQL"))
}

fn runs_any_statement(tool: &ToolView) -> bool {
    exposures(tool).iter().any(|exposure| exposure.sink == Sink::Statement && exposure.is_certain)
}
