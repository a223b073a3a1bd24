//! What a handler does, following its calls into the project.

mod effect;

use smol_str::SmolStr;

pub(crate) use self::effect::*;
use crate::base::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Behaviour {
    /// The author's own handler: a function, or a branch of a dispatcher.
    pub handler: Span,
    /// Whether every call was followed or is known, so that no effect can be missing.
    pub is_complete: bool,
    /// Whether code that evaluation ruled out, on grounds that may not hold, writes.
    pub may_write: bool,
    /// Whether it waits for a call of which not even the name tells anything.
    pub awaits_unknown_work: bool,
    /// The first call that was not read to its end. What it does may be missing.
    pub stopped_at: Option<Span>,
    /// Whether it has no effect, and calls nothing unknown but a library's plain functions.
    pub only_computes: bool,
    /// Whether it has no effect, and a result holds the sum of two arguments.
    pub adds_up: bool,
    pub effects: Vec<Effect>,
    /// The successful results.
    pub returns: Vec<Return>,
    pub failures: Vec<Failure>,
    /// The structured content of its error results.
    pub(crate) error_data: Vec<(Span, Shape)>,
    /// The calls in its results that are known to give their value at once, and no promise.
    pub synchronous_calls: Vec<Span>,
    /// For a prompt, the texts that it returns, with a hole for each unknown part.
    pub prompt_texts: Vec<(String, Span)>,
    pub uses: Vec<ArgumentUse>,
    /// Whether the arguments were passed on whole to code that was not read, or the handler was
    /// read only in part. Then any of them may be used.
    pub arguments_escape: bool,
    /// Whether the handler parses its arguments with a schema, which may ask more than the published one.
    pub parses_arguments: bool,
    pub hazards: Vec<Hazard>,
    /// What it returns whole, however large: "every row of readings".
    pub bulk: Option<(String, Span)>,
    /// Whether the dispatcher has no branch for it. `handler` is then the dispatcher.
    pub is_undispatched: bool,
}

/// One way in which the handler hands back a result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Return {
    /// The returned expression, in the author's handler or the helper that it returns through.
    pub span: Span,
    pub shape: Shape,
    pub envelope: Envelope,
    /// The argument of `json.dumps`, `JSON.stringify` or their like, when the text is made by one.
    pub encoded: Option<Span>,
    /// The template that turns records into lines of text.
    pub flattened: Option<Span>,
    /// The named fields that it prints.
    pub printed_fields: Vec<String>,
    /// Whether its text speaks of a total, or of more to come.
    pub tells_of_more: bool,
    /// Whether it holds a value that the handler made or was told, such as a new row's id.
    pub may_identify: bool,
    /// The labels in its text, such as "Session ID" of `Session ID: …`.
    pub labels: Vec<String>,
}

/// What the handler puts around its result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Envelope {
    /// Nothing: it is a plain value, or one that could not be worked out.
    Bare,
    /// Content blocks alone.
    Blocks,
    /// A whole result, with the shape of its structured content if it may have any.
    Result { structured: Option<Shape> },
}

/// One way in which a call fails.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    /// The returned expression, or the whole `raise` or `throw` statement.
    pub span: Span,
    pub delivery: Delivery,
    /// The message, with `…` for each part that is not known. Empty when there is none.
    pub text: String,
    /// Where most of the message is written.
    pub text_span: Span,
    /// Whether the message passes on that of another error.
    pub has_cause: bool,
    /// The argument whose value leads here.
    pub parameter: Option<String>,
    /// How many calls below the author's handler it arises.
    pub depth: usize,
    /// The catch-all that would answer a tool error raised here.
    pub catch_all: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Delivery {
    /// Returned like any result. `is_whole` is false when the span gives only the text, which
    /// other code wraps together with successes.
    AsSuccess { result: Return, sign: FailureSign, is_whole: bool },
    /// A catch-all returns this empty or default value.
    Swallowed { value: String },
    /// Returned with `isError`, or caught and then reported by other code.
    Flagged,
    /// Raised, thrown or returned as `Err` to the SDK.
    Raised { class: SmolStr, kind: ErrorKind },
}

/// What shows that a result is a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FailureSign {
    Wording,
    /// This key, such as `error` or `success`.
    Key(SmolStr),
    Catch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The SDK's own error for the model, such as `ToolError`.
    Tool,
    /// The SDK's JSON-RPC error.
    Protocol,
    Other,
    /// Its class could not be resolved.
    Unknown,
}

/// A call that endangers the connection, the call or a secret.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hazard {
    pub kind: HazardKind,
    /// As the code calls it: `print`, `time.sleep`.
    pub callee: String,
    /// The call.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HazardKind {
    /// `is_sure` is false when it may be meant for a path that does not serve.
    WritesStdout {
        is_flushed: bool,
        is_sure: bool,
    },
    /// `instead` names what to use.
    Blocks {
        in_async: bool,
        instead: &'static str,
    },
    SharesStdin,
    /// `option` would set one.
    NoDeadline {
        option: &'static str,
    },
    NeverAwaited,
    /// Text is cut at a byte offset.
    CutsBytes,
    /// The callee is the setting.
    LeaksSecret(Leak),
    /// The callee is a variable that holds the credential of the last request, which is stored at the span.
    SharesCredential,
    /// The work goes ahead whatever the user answers.
    IgnoresAnswer,
    /// The callee is a field of an elicitation's form that is itself an object.
    NestedForm,
    /// The callee is a function that a decorator has made a tool.
    CallsTool,
    /// The span is what a prompt or resource returns.
    Malformed(Malformation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Malformation {
    SystemRole,
    PlainMessage,
    ContentForContents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leak {
    Result,
    UncaughtError,
    RetoldError,
}

/// The form of a returned value, with any result envelope and JSON encoding taken off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Unknown,
    Null,
    Bool,
    Integer,
    Number,
    Text,
    List(Box<Shape>),
    /// `open` says that there may be more fields.
    Record {
        fields: Vec<(SmolStr, Shape)>,
        open: bool,
    },
    /// Image, audio or resource content blocks.
    Media,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ArgumentUse {
    /// The dotted path as published, or as read when the schema lacks it.
    pub parameter: String,
    pub kind: UseKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum UseKind {
    /// Its value is used. Every other kind comes with one of these.
    Read,
    /// Looked up by a constant key in the arguments, or in a free-form object among them.
    LookedUp,
    /// Smaller values are raised to this, or refused. Inclusive.
    AtLeast { bound: f64, refuses: bool },
    /// Larger values are cut to this, or refused. Inclusive.
    AtMost { bound: f64, refuses: bool },
    /// Compared with these texts. `refuses` says that any other is an error.
    OneOf { choices: Vec<String>, refuses: bool },
    /// An empty or blank value is refused.
    NotBlank,
    /// Only these file endings, each with its dot, are accepted.
    Extensions(Vec<String>),
    /// Parsed or decoded; `guarded` says that a failure is caught or turned into an error.
    /// `is_always` is false when some calls take another way.
    Decoded { encoding: Encoding, guarded: bool, is_always: bool },
    /// A branch that is no refusal is there for this value. Minus infinity stands for all below zero.
    Treats(f64),
    /// Some value that its limits rule out may get an answer all the same, as an empty text that stands for a default.
    MayBeExcused,
    /// The author's own code tests or changes it before the handler gets it.
    Validated,
    /// Cuts a result short: a slice, `take`, or SQL `LIMIT`.
    Limits,
    /// Reaches a place where some of its characters have a meaning.
    Reaches(Sink, Guard),
    /// Is put into the text of a command or a statement here.
    Spliced,
    /// Decides the host of a request. `checked` says that the host is tested first.
    Host { checked: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Base64,
    Json,
    Date,
    DateTime,
    Uuid,
    Url,
    Number,
    Regex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sink {
    /// A shell, a script or `eval`.
    Shell,
    /// The command line of another machine, whose rules are not known.
    RemoteShell,
    /// A positional argument of a program, whose options this mark would end.
    Options { end: &'static str },
    /// A part of an SQL statement.
    Sql,
    /// The whole statement.
    Statement,
    /// The whole statement on a writable connection, once its first word has passed for a read.
    StatementByFirstWord,
    /// A name that is joined to a base folder, and then opened.
    Path,
    /// The path of a request's URL.
    UrlPath,
}

/// What stands between an argument and a sink.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Guard {
    /// Nothing that would stop an attack.
    Open,
    /// A test that could not be read.
    Unread,
    Sound,
}

/// What a server does outside its tools' definitions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Runtime {
    /// Every transport that the code can start. Empty when none was seen.
    pub transports: Vec<(Transport, Span)>,
    pub features: Vec<FeatureUse>,
    /// Writes to stdout on the way to serving on stdio.
    pub hazards: Vec<Hazard>,
    /// The writes to stdout that a mode which does not serve, such as a subcommand, has for its output.
    pub command_line_prints: Vec<Span>,
    /// The dispatcher's labels that name no listed tool.
    pub unlisted: Vec<(String, Span)>,
    /// The option that makes the SDK withhold the text of ordinary exceptions.
    pub(crate) masks_errors: Option<Span>,
    /// Whether a middleware looks at each result, and may make an error of it.
    pub(crate) flags_failures: bool,
    /// Where one server object is connected for each HTTP request.
    pub(crate) shared_connections: Vec<Span>,
    /// Whether its own code checks the Host, the Origin or a credential of HTTP requests.
    pub(crate) checks_callers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transport {
    Stdio,
    StreamableHttp,
    Sse,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FeatureUse {
    pub feature: Feature,
    /// The call.
    pub span: Span,
    /// The tool whose handler makes it.
    pub(crate) tool: Option<String>,
    /// Whether the handler catches its failure.
    pub(crate) is_caught: bool,
}

/// A part of the protocol that dates a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Logging,
    Sampling,
    Roots,
    Elicitation,
    AudioContent,
    ResourceLink,
}
