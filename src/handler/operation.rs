//! What one call into a library does, from the rows of the catalog and the call's arguments.

use smol_str::SmolStr;

use super::process::{self, Process};
use super::run::{Run, chain};
use super::text::{kept_text, outline, sure_pieces};
use super::{http, sql};
use crate::base::Language;
use crate::catalog::library::{CallKind, Callee, FileCall, Libraries, SqlText};
use crate::eval::{CallTerm, Kind, Term, Value};
use crate::model::{Action, FileAccess, HttpMethod, Target};
use crate::syntax::ir::BinaryOp;
use crate::text::{Vocabulary, action_of_word, has_any, name_words};

static CONNECTIONS: Vocabulary = Vocabulary::new("socket sock stream req request response");
/// Words in the name of a client's function that does more than set the client up.
static MOVES_DATA: Vocabulary = Vocabulary::new(
    "appender backup bulk callfunc callproc changeset copy del delete execute insert patch post purge put unsafe update",
);

pub(super) enum Operation<'a> {
    /// Changes nothing outside the call.
    Pure,
    Log,
    File {
        access: FileAccess,
        path: Option<Value<'a>>,
    },
    Folder,
    /// `statement` is `None` when the text is not known.
    Sql {
        text: Value<'a>,
        statement: Option<sql::Statement>,
    },
    /// `method` is `None` when it is not known.
    Http {
        method: Option<HttpMethod>,
        url: Option<Value<'a>>,
    },
    Process(Process<'a>),
    /// A command of a store or a messaging library.
    Command {
        target: Target,
        action: Action,
        is_certain: bool,
        /// Whether it hands back what it removes.
        hands_over: bool,
    },
    Unknown,
}

impl Operation<'_> {
    pub(super) fn is_known(&self) -> bool {
        !matches!(self, Operation::Unknown | Operation::Command { is_certain: false, .. })
    }
}

/// What the catalog looks a callee up by.
pub(super) fn callee_of(function: Value<'_>) -> Callee<'_> {
    let origin = function.origin();
    let (name, is_method) = match function.term() {
        Some(Term::External(external)) => (external.last(), false),
        Some(Term::Member(_, name)) => (*name, true),
        _ => ("", false),
    };
    Callee { name, is_method, package: origin.map(|item| item.package), path: origin.map_or("", |item| item.path) }
}

impl<'a> Run<'_, 'a> {
    pub(super) fn operation(&self, call: &'a CallTerm<'a>) -> Operation<'a> {
        if let Some(operation) = self.promised(call).or_else(|| self.prepared(call)).or_else(|| self.handed_on(call)) {
            return operation;
        }
        if let Some(name) = own_abstract_method(call) {
            return guessed_command(name);
        }
        let kinds = self.libraries.operations.find(callee_of(call.callee));
        let mut listed = kinds.take_while(|kind| !matches!(kind, CallKind::Unlisted));
        if let Some(operation) = listed.find_map(|kind| self.resolve(kind, call)) {
            return operation;
        }
        let is_on_headers = call.method().is_some_and(|(receiver, _)| {
            call.subject() == "headers" || receiver.call().and_then(CallTerm::name) == Some("headers_mut")
        });
        let may_close_a_connection = call.name() == Some("destroy") && CONNECTIONS.has(call.subject());
        if is_built_in(self.libraries, call) || is_on_headers {
            Operation::Pure
        } else if may_close_a_connection {
            Operation::Unknown
        } else {
            guessed_command(call.name().unwrap_or(""))
        }
    }

    /// `promisify(exec)` is called as `exec` is.
    fn promised(&self, call: &'a CallTerm<'a>) -> Option<Operation<'a>> {
        let promised = call.callee.call().filter(|maker| maker.name() == Some("promisify"))?.args.at(0)?;
        let kinds = self.libraries.operations.find(callee_of(promised));
        let mut acts = kinds.filter(|kind| matches!(kind, CallKind::Process(_) | CallKind::File(_) | CallKind::Sql(_)));
        Some(acts.find_map(|kind| self.resolve(kind, call)).unwrap_or(Operation::Unknown))
    }

    /// The run of a statement that was prepared at start-up.
    fn prepared(&self, call: &CallTerm<'a>) -> Option<Operation<'a>> {
        let (statement, _) = call.method().filter(|(_, name)| matches!(*name, "run" | "get" | "all" | "iterate"))?;
        let maker = statement.call().filter(|maker| maker.name() == Some("prepare"))?;
        let is_seen = self.calls().any(|(other, _)| other.span == maker.span);
        if is_seen { None } else { self.sql_operation(SqlText::IfItParses, maker) }
    }

    /// What a library's function that changes files does, when it is an argument, as in `pool.submit(os.remove, name)`.
    fn handed_on(&self, call: &CallTerm<'a>) -> Option<Operation<'a>> {
        let mut functions = call.args.values().filter(|value| value.external().is_some());
        functions.find_map(|function| match self.libraries.operations.find(callee_of(function)).next()? {
            CallKind::File(FileCall::Does(access) | FileCall::Transfers(access))
                if access.action() > Action::Read && call.name() != Some("promisify") =>
            {
                Some(Operation::File { access, path: None })
            }
            _ => None,
        })
    }

    /// `None` when the arguments or the receiver show that the row is not meant.
    fn resolve(&self, kind: CallKind, call: &'a CallTerm<'a>) -> Option<Operation<'a>> {
        let name = call.name().unwrap_or("");
        let store =
            |action, hands_over| Operation::Command { target: Target::Database, action, is_certain: true, hands_over };
        match kind {
            CallKind::Pure | CallKind::Lookup | CallKind::Accessor => is_pure(kind, call).then_some(Operation::Pure),
            CallKind::Unlisted => None,
            CallKind::Log => Some(Operation::Log),
            CallKind::File(FileCall::Does(FileAccess::Overwrite)) if self.keeps_old_file(call) => {
                Some(file_operation(FileCall::Does(FileAccess::Append), call))
            }
            // Records are unlinked from each other.
            CallKind::File(_) if name == "unlink" && call.method().is_some() && call.args.at(1).is_some() => None,
            CallKind::File(file_call) => Some(file_operation(file_call, call)),
            // A text that a path gave has a `replace` too.
            CallKind::OnPath(FileCall::Transfers(_)) if call.args.0.len() != 1 => None,
            CallKind::OnPath(file_call) => is_path(call.method()?.0).then(|| file_operation(file_call, call)),
            CallKind::Saves(access) => {
                let path = call.args.at(0).filter(|given| given.alternatives().any(names_a_file));
                let appends = call.args.named("mode").and_then(Value::as_str) == Some("a");
                let access = if appends { FileAccess::Append } else { access };
                path.is_some().then_some(Operation::File { access, path })
            }
            CallKind::Sql(when) => self.sql_operation(when, call),
            CallKind::Http(_) if is_on_decoded_reply(call) => Some(Operation::Pure),
            CallKind::Http(form) => self.http_operation(form, call),
            CallKind::Process(launch) => process::started_by(self, launch, call).map(Operation::Process),
            CallKind::Eval => Some(Operation::Process(Process::evaluating(call.args.0.first()?.value))),
            CallKind::Store(action) => Some(store(action, false)),
            CallKind::Pop => Some(store(Action::Delete, true)),
            CallKind::StoreMethod if is_on_fetched_data(call) => None,
            CallKind::StoreMethod => store_command(name),
            CallKind::MessengerMethod => message_command(name, call),
        }
    }

    /// Node's `flag` may append, or refuse a file that exists.
    fn keeps_old_file(&self, call: &CallTerm<'a>) -> bool {
        self.option(call, "flag").and_then(Value::as_str).is_some_and(|flag| flag.contains(['a', 'x']))
    }

    fn sql_operation(&self, when: SqlText, call: &CallTerm<'a>) -> Option<Operation<'a>> {
        let first = call.args.0.first()?.value;
        let text = self.field(first, "text").or_else(|| self.field(first, "query")).unwrap_or(first);
        let written = sql::without_comments(&outline(text));
        let is_connection = matches!(call.subject(), "cursor" | "cur" | "conn" | "db");
        // Prose and command lines start with these verbs too, but not in capitals.
        if when == SqlText::IfItLooksSo && !is_connection && !opens_in_capitals(&written) {
            return None;
        }
        let statement = match &sure_pieces(text)[..] {
            // The verb is in the first piece.
            [opening @ Value { kind: Kind::Either(_), .. }, rest @ ..] => {
                let rest: String = rest.iter().map(|piece| outline(*piece)).collect();
                sql::gravest(opening.alternatives().filter(|it| !it.is_nullish()).map(|it| outline(it) + &rest))
            }
            _ => sql::gravest([written]),
        };
        (statement.is_some() || when == SqlText::Always).then_some(Operation::Sql { text, statement })
    }
}

fn is_pure(kind: CallKind, call: &CallTerm<'_>) -> bool {
    match kind {
        // With a source and a target, it copies something else than its receiver.
        CallKind::Pure => !(call.method().is_some_and(|(_, name)| name == "copy") && call.args.at(1).is_some()),
        CallKind::Lookup => !http::is_on_client(call),
        // A client that is itself called makes a request.
        CallKind::Accessor => call.name().is_some_and(|name| {
            // A function such as `connect` only makes the client.
            !MOVES_DATA.is_in_name(name) && (call.method().is_none() || action_of_word(name).is_none())
        }),
        _ => false,
    }
}

/// Whether the language itself, and no library, answers this call.
fn is_built_in(libraries: &Libraries, call: &CallTerm<'_>) -> bool {
    let callee = callee_of(call.callee);
    let is_own =
        |root: &str| root.ends_with("Error") || root == "Exception" || libraries.conventions.built_ins.has(root);
    let is_global = callee.package == Some("") && callee.path.split('.').next().is_some_and(is_own);
    match call.method() {
        Some((receiver, _)) => {
            let is_plain_value =
                !matches!(receiver.kind, Kind::Term(_) | Kind::Object(_) | Kind::Either(_) | Kind::Class(_));
            // A call on an argument that was never given means that something was misjudged.
            let is_plain_value = is_plain_value && !matches!(receiver.kind, Kind::Missing(_));
            (is_global && picked_from(receiver).is_none()) || is_plain_value || receiver.input().is_some()
        }
        None if call.callee.external().is_some() => {
            is_global && !libraries.operations.find(callee).any(|kind| matches!(kind, CallKind::Unlisted))
        }
        // A project's enum, called to look a member up.
        None => call.callee.class().is_some(),
    }
}

/// What a built-in picked this item from, as `items` in `sorted(items)[0]`. The item may be of any type.
fn picked_from(value: Value<'_>) -> Option<Value<'_>> {
    let (built_in, call) = value.sources().filter_map(Value::call).find_map(|it| Some((it.callee.external()?, it)))?;
    let is_item = matches!(value.term(), Some(Term::Index(..) | Term::Element(_)));
    match built_in.path {
        "max" | "min" | "next" => call.args.at(0),
        "sorted" | "list" | "tuple" | "reversed" | "Array.from" | "Object.values" if is_item => call.args.at(0),
        _ => None,
    }
}

/// A method that the project declares, and whose body was not found. No library's row is about it.
fn own_abstract_method<'a>(call: &CallTerm<'a>) -> Option<&'a str> {
    let (receiver, name) = call.method()?;
    let Term::Typed { ty, .. } = receiver.term()? else { return None };
    ty.class()?.declares(name).then_some(name)
}

fn opens_in_capitals(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or("");
    first.starts_with(char::is_uppercase) && !first.contains(char::is_lowercase)
}

fn file_operation<'a>(file_call: FileCall, call: &'a CallTerm<'a>) -> Operation<'a> {
    // `next` is the position of what follows the path.
    let (path, next) = match call.method() {
        Some((receiver, _)) => (Some(receiver), 0),
        None => (call.args.0.first().map(|argument| argument.value), 1),
    };
    match file_call {
        FileCall::Does(access) => Operation::File { access, path },
        FileCall::Transfers(access) => Operation::File { access, path: call.args.at(next) },
        FileCall::Opens => {
            // Where the caller picks among modes, the gravest counts.
            let modes = |mode: Value<'a>| mode.alternatives().map(Value::as_str).collect::<Option<String>>();
            let access = match call.args.get(next, "mode").map_or(Some("r".to_owned()), modes) {
                Some(mode) if mode.contains('w') => FileAccess::Overwrite,
                Some(mode) if mode.contains(['a', 'x']) => FileAccess::Append,
                Some(mode) if mode.contains('+') => FileAccess::Change,
                Some(_) => FileAccess::Read,
                None => FileAccess::Open,
            };
            Operation::File { access, path }
        }
        FileCall::OpensWithOptions => {
            let is_set = |option: &str| {
                let mut settings = chain(call).filter(|earlier| earlier.name() == Some(option));
                settings.any(|setting| setting.args.at(0).and_then(Value::as_bool) != Some(false))
            };
            let access = match (is_set("append"), is_set("write")) {
                (true, _) => FileAccess::Append,
                (false, true) if is_set("read") && !is_set("truncate") => FileAccess::Open,
                (false, true) => FileAccess::Overwrite,
                (false, false) => FileAccess::Read,
            };
            Operation::File { access, path: call.args.at(0) }
        }
        FileCall::MakesFolder => Operation::Folder,
    }
}

fn is_path(value: Value<'_>) -> bool {
    let holds_numbers = |left: &Value<'_>| left.origin().is_some_and(|it| matches!(it.package, "numpy" | "pandas"));
    let is_joined =
        matches!(value.untyped().term(), Some(Term::Binary(BinaryOp::Divide, left, _)) if !holds_numbers(left));
    is_joined || picked_from(value).unwrap_or(value).origin().is_some_and(|origin| origin.package == "pathlib")
}

fn names_a_file(value: Value<'_>) -> bool {
    let value = value.call().and_then(kept_text).unwrap_or(value);
    let has_extension = |text: &str| {
        text.rsplit_once('.')
            .is_some_and(|(_, end)| (2..=7).contains(&end.len()) && end.bytes().all(|it| it.is_ascii_alphanumeric()))
    };
    is_path(value)
        || value.call().and_then(|call| call.callee.external()).is_some_and(|it| it.path.starts_with("os.path."))
        || value.input().is_some_and(|name| has_any(&name_words(name), &["path", "filename", "filepath"]))
        || has_extension(&outline(value))
}

/// Whether this is a collection's own method, called on what a store has handed over.
fn is_on_fetched_data(call: &CallTerm<'_>) -> bool {
    static FETCHES: Vocabulary = Vocabulary::new(
        "find_one findOne toArray to_list fetchall fetchone hgetall findMany findFirst findUnique lean _asdict mappings",
    );
    let is_shared_name =
        matches!(call.name(), Some("update" | "set" | "delete" | "insert" | "add" | "remove" | "clear"));
    is_shared_name && call.callee.sources().filter_map(|source| source.call()?.name()).any(|name| FETCHES.has(name))
}

/// Whether this is a lookup in the body of a reply, and no further request.
fn is_on_decoded_reply(call: &CallTerm<'_>) -> bool {
    call.callee.sources().filter_map(|source| source.call()?.name()).any(|name| name == "json")
}

/// `findOneAndUpdate` does what its second verb says.
fn main_verb(words: &[SmolStr]) -> Option<&SmolStr> {
    let second = words.windows(2).find(|pair| pair[0] == "and" && action_of_word(&pair[1]) > Some(Action::Run));
    second.map(|pair| &pair[1]).or(words.first())
}

fn store_command<'a>(name: &str) -> Option<Operation<'a>> {
    let words = name_words(name);
    let verb = main_verb(&words)?.as_str();
    let action = action_of_word(verb)?;
    // Stores also make clients, sessions and queries, with names like `create_engine`.
    let is_certain = action == Action::Read
        || matches!(name, "create" | "createMany")
        || matches!(verb, "insert" | "update" | "upsert" | "delete" | "drop" | "set" | "put" | "publish");
    let target = if action == Action::Send { Target::Message } else { Target::Database };
    Some(Operation::Command { target, action, is_certain, hands_over: false })
}

fn message_command<'a>(name: &str, call: &CallTerm<'a>) -> Option<Operation<'a>> {
    // Bytes on a socket carry questions as well as orders.
    let is_certain = call.callee.origin().is_none_or(|origin| origin.package != "socket");
    has_any(&name_words(name), &["send", "sendall", "sendto", "sendmail", "post", "publish"])
        .then_some(Operation::Command { target: Target::Message, action: Action::Send, is_certain, hands_over: false })
}

/// A method of a library that has no rows, judged by its first word.
fn guessed_command<'a>(name: &str) -> Operation<'a> {
    static TELLING: Vocabulary = Vocabulary::new(
        "get list search find query fetch create insert upload update upsert save put post patch delete remove destroy
         drop send publish commit",
    );
    let words = name_words(name);
    let is_about_listeners = words.last().is_some_and(|last| last.starts_with("listener"));
    match main_verb(&words)
        .filter(|verb| !is_about_listeners && TELLING.has(verb))
        .and_then(|verb| action_of_word(verb))
    {
        Some(action) => Operation::Command { target: Target::Network, action, is_certain: false, hands_over: false },
        None => Operation::Unknown,
    }
}

/// False only for a call that the catalog knows to do nothing outside itself.
pub(crate) fn may_act<'a>(language: Language, call: &'a CallTerm<'a>) -> bool {
    let libraries = Libraries::of(language);
    let callee = callee_of(call.callee);
    let is_idle = match libraries.operations.find(callee).next() {
        None | Some(CallKind::Unlisted) => is_built_in(libraries, call),
        Some(kind) => matches!(kind, CallKind::Log) || is_pure(kind, call),
    };
    !is_idle
        || call.args.values().any(|given| given.external().is_some_and(|function| !function.package.is_empty()))
        || super::effects::shared_mutation(call).is_some()
        // An error of the project's own class hands on its message so.
        || call.method().is_some_and(|(receiver, _)| receiver.object().is_some_and(|own| own.class.is_some()))
        || call.callee.call().is_some()
        || call.method().is_some_and(|(receiver, _)| receiver.call().is_some_and(|it| it.name() == Some("prepare")))
        || own_abstract_method(call).is_some()
        || libraries.prints.find(callee).next().is_some()
        || libraries.blocking.find(callee).next().is_some()
        || super::deadlines::is_limit(call)
        || super::hazards::feature_of(call).is_some()
}
