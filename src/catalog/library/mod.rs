//! What calls into common libraries do, as rows of package, method and operation.
//!
//! To teach the analysis a library, add rows to the file of its language. The first row that fits a call decides.

mod common;
pub(crate) mod programs;
mod python;
mod rust;
mod table;
mod typescript;

pub(crate) use self::table::Callee;
use self::table::Table;
use crate::base::Language;
use crate::model::{Action, Encoding, FileAccess};
use crate::text::Vocabulary;

/// What is known of one language's libraries.
pub(crate) struct Libraries {
    pub operations: Table<CallKind>,
    pub prints: Table<Print>,
    pub blocking: Table<Blocking>,
    pub decoders: Table<Encoding>,
    /// The option that gives a deadline to a call that has none by default.
    pub deadlines: Table<&'static str>,
    pub conventions: Conventions,
}

impl Libraries {
    pub(crate) fn of(language: Language) -> &'static Self {
        match language {
            Language::Python => &python::LIBRARIES,
            Language::TypeScript => &typescript::LIBRARIES,
            Language::Rust => &rust::LIBRARIES,
        }
    }
}

/// What a call does. A kind that looks at the arguments may find that it does not apply, and leave the call to later rows.
#[derive(Clone, Copy)]
pub(crate) enum CallKind {
    /// Changes nothing outside the call.
    Pure,
    /// Pure, unless its receiver is a client or a part of one.
    Lookup,
    /// Makes or configures a client, or reads its reply, unless its name speaks of more.
    Accessor,
    /// Not covered by the later, wider rows.
    Unlisted,
    Log,
    /// On the file that is its receiver, or else its first argument.
    File(FileCall),
    /// As `File`, for a name that other things have too: the receiver must be seen to be a path.
    OnPath(FileCall),
    /// Writes a table, picture or document to its first argument, if that is seen to be a path and so no buffer.
    Saves(FileAccess),
    Sql(SqlText),
    Http(HttpCall),
    Process(Launch),
    /// Runs its first argument as code.
    Eval,
    /// A command of a store.
    Store(Action),
    /// A command of a store that hands back what it removes.
    Pop,
    /// A method of a store, judged by its first word.
    StoreMethod,
    /// A method of a messaging library, which sends if its name says so.
    MessengerMethod,
}

#[derive(Clone, Copy)]
pub(crate) enum FileCall {
    Does(FileAccess),
    /// Does this to the path that comes after the source.
    Transfers(FileAccess),
    /// Opens in the mode that follows the path.
    Opens,
    /// Opens its argument as the earlier calls of its chain have said.
    OpensWithOptions,
    MakesFolder,
}

/// When the first argument is taken for SQL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SqlText {
    Always,
    IfItParses,
    /// If it parses, and is in capitals or given to something named like a connection.
    IfItLooksSo,
}

#[derive(Clone, Copy)]
pub(crate) enum HttpCall {
    /// `get(url)`.
    NamedForMethod,
    /// Likewise on any receiver, if the argument looks like a URL or a route.
    NamedForMethodIfUrl,
    /// `request(method, url)` or `request({ method, url })`.
    TakesMethod,
    /// Only the second of these, on any receiver.
    TakesRecord,
    /// `fetch(url, { method })`.
    TakesOptions,
    /// `urlopen(Request(url, data))`.
    TakesRequest,
    /// A browser's `goto(url)`, whose page may then do anything.
    Navigates,
}

/// How a call starts a process.
#[derive(Clone, Copy)]
pub(crate) enum Launch {
    /// Its arguments are the command. `blocks` says that it returns only when the process has ended.
    Direct { shell: Shell, blocks: bool },
    /// It ends a chain of `arg` and `stdin` calls.
    Built { shares_stdin: bool, blocks: bool },
    /// Its first argument is a line for the shell of another machine.
    Remote,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shell {
    Always,
    /// When the `shell` option is set.
    OnRequest,
}

/// How a call writes to stdout.
#[derive(Clone, Copy)]
pub(crate) enum Print {
    Flushed,
    Buffered,
    /// Unless this keyword names another stream. It is flushed when `flush` is set.
    UnlessSentTo(&'static str),
    /// Flushed, unless `file` or `err` is given.
    Echo,
    /// When its first argument, or `stream`, is stdout.
    IfGivenStdout,
    /// A method of something that writes there when it is made without arguments.
    ByDefault,
    /// Starts a log formatter, which writes there unless a later call gives it a writer.
    Formatter,
}

/// When a call holds up the event loop, and what to use instead.
#[derive(Clone, Copy)]
pub(crate) enum Blocking {
    Never,
    Always(&'static str),
    /// When it makes a request, or waits for a process.
    WhenWaiting(&'static str),
}

/// How handlers in a language are to be read.
pub(crate) struct Conventions {
    /// The global names that act on nothing outside the call, unless a row says so. Any other may come from a host or
    /// a glob import. The classes of errors count too.
    pub built_ins: Vocabulary,
    /// Whether a child process shares stdin unless told otherwise.
    pub children_share_stdin: bool,
    /// Whether a shell gets every word of a command, and not just the first.
    pub shell_gets_all_words: bool,
    /// Whether an HTTP client that was made elsewhere may hold a base URL.
    pub clients_may_have_base_url: bool,
    /// Whether the call that starts a server returns only when it has stopped.
    pub serving_blocks: bool,
    /// Whether a function that is handed to a library runs on the event loop, and not in a thread.
    pub callbacks_run_on_event_loop: bool,
    pub timeout_units_per_second: f64,
    /// What to use for a plain function that blocks, in words that follow "Use".
    pub moves_function_to_thread: Option<&'static str>,
    /// Whether `args.name` is a lookup by key, and not a field that a type declares.
    pub members_are_keys: bool,
    /// Whether failures are returned as results, and not thrown.
    pub errors_are_values: bool,
    /// Whether `if` and `match` are expressions, whose arms give a function's result.
    pub branches_are_expressions: bool,
    /// Whether the method `parse` fails on text that is not of the type asked for.
    pub parse_method_is_strict: bool,
    /// Whether an asynchronous call does nothing unless it is awaited, and no compiler says so.
    pub calls_wait_for_await: bool,
    /// Whether text is indexed by bytes.
    pub slices_text_by_bytes: bool,
    /// Whether whole numbers are a type of their own.
    pub has_integers: bool,
    /// Whether the member `length` is a count.
    pub has_length_member: bool,
    /// Whether a comparison always gives a boolean.
    pub comparisons_give_booleans: bool,
    /// Whether `split` and its like give lazy iterators, and not lists.
    pub splits_lazily: bool,
    /// Whether JSON leaves out a key whose value is undefined.
    pub drops_undefined: bool,
    /// Whether a handler writes its result as the plain object that goes on the wire.
    pub results_are_plain_objects: bool,
    /// Whether a record that is formatted as text becomes JSON.
    pub formats_records_as_json: bool,
}
