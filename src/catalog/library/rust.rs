use super::Blocking::{Always, WhenWaiting};
use super::CallKind::*;
use super::FileCall::{Does, MakesFolder, Opens, OpensWithOptions, Transfers};
use super::common::{self, HTTP_METHODS, LOG_LEVELS, LOOSE_SQL_METHODS, SQL_METHODS};
use super::table::{ANY, Row, Table, calls, functions, functions_under, globals, methods};
use super::{Blocking, CallKind, Conventions, HttpCall, Launch, Libraries, Print, SqlText};
use crate::model::{Action, Encoding, FileAccess};
use crate::text::Vocabulary;

pub(super) static LIBRARIES: Libraries = Libraries {
    operations: Table::new(&[
        LOGS,
        common::LOGS,
        FILES,
        SQL,
        HTTP,
        common::BY_ARGUMENTS,
        PROCESSES,
        STORES,
        common::PURE_METHODS,
        PURE,
    ]),
    prints: Table::new(&[PRINTS]),
    blocking: Table::new(&[BLOCKING]),
    decoders: Table::new(&[DECODERS]),
    deadlines: Table::new(&[DEADLINES]),
    conventions: Conventions {
        built_ins: Vocabulary::new("Box Clone Default Err From Into Iterator None Ok Option Result Some String ToString TryFrom Vec drop bool
            char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize assert! assert_eq! concat! debug_assert!
            env! eprint! eprintln! format! include_str! matches! panic! print! println! todo! unimplemented! unreachable!
            vec! write! writeln!"),
        children_share_stdin: true,
        shell_gets_all_words: false,
        clients_may_have_base_url: false,
        serving_blocks: false,
        callbacks_run_on_event_loop: false,
        timeout_units_per_second: 1.0,
        moves_function_to_thread: Some("tokio::task::spawn_blocking to call the plain fn that it is in"),
        members_are_keys: false,
        errors_are_values: true,
        branches_are_expressions: true,
        parse_method_is_strict: true,
        calls_wait_for_await: false,
        slices_text_by_bytes: true,
        has_integers: true,
        has_length_member: false,
        comparisons_give_booleans: true,
        splits_lazily: true,
        drops_undefined: false,
        results_are_plain_objects: false,
        formats_records_as_json: true,
    },
};

const LOGS: &[Row<CallKind>] = &[
    // `CallToolResult::error` makes a result.
    calls("rmcp", LOG_LEVELS, Pure),
    calls("tracing log std.io.stdout std.io.stderr tokio.io.stdout tokio.io.stderr", ANY, Log),
    calls(ANY, "println! print! eprintln! eprint! dbg! debug! info! warn! error! trace! report_progress", Log),
];

const FILE_MODULES: &str = "std.fs std.fs.File tokio.fs tokio.fs.File fs_err glob";
const OPEN_OPTIONS: &str = "std.fs.OpenOptions std.fs.File.options tokio.fs.OpenOptions tokio.fs.File.options
    fs_err.OpenOptions fs_err.File.options";

#[rustfmt::skip]
const FILES: &[Row<CallKind>] = &[
    methods(OPEN_OPTIONS, "open", File(OpensWithOptions)),
    functions(FILE_MODULES, "open", File(Opens)),
    functions(FILE_MODULES, "read read_to_string", File(Does(FileAccess::Read))),
    functions(FILE_MODULES, "exists try_exists read_dir metadata symlink_metadata canonicalize read_link glob",
        File(Does(FileAccess::Inspect))),
    functions(FILE_MODULES, "create_new", File(Does(FileAccess::Create))),
    functions(FILE_MODULES, "set_permissions", File(Does(FileAccess::Change))),
    functions(FILE_MODULES, "write create", File(Does(FileAccess::Overwrite))),
    functions(FILE_MODULES, "remove_file remove_dir remove_dir_all", File(Does(FileAccess::Delete))),
    functions(FILE_MODULES, "copy symlink hard_link", File(Transfers(FileAccess::CopyTo))),
    functions(FILE_MODULES, "rename", File(Transfers(FileAccess::RenameTo))),
    functions(FILE_MODULES, "create_dir create_dir_all", File(MakesFolder)),
];

const DRIVERS: &str = "rusqlite sqlx postgres tokio_postgres mysql duckdb sqlite";
const FETCHES_ROWS: &str =
    "query_as query_scalar query! query_as! query_row query_one prepare_cached fetch_all fetch_one";

const SQL: &[Row<CallKind>] = &[
    calls(DRIVERS, SQL_METHODS, Sql(SqlText::Always)),
    calls(DRIVERS, "execute_batch", Sql(SqlText::Always)),
    calls(DRIVERS, LOOSE_SQL_METHODS, Sql(SqlText::IfItParses)),
    calls(DRIVERS, FETCHES_ROWS, Sql(SqlText::IfItParses)),
    calls(ANY, "execute_batch", Sql(SqlText::IfItLooksSo)),
    calls(ANY, FETCHES_ROWS, Sql(SqlText::IfItLooksSo)),
];

const HTTP_CLIENTS: &str = "reqwest ureq";

const HTTP: &[Row<CallKind>] = &[
    calls(HTTP_CLIENTS, "request", Http(HttpCall::TakesMethod)),
    calls(HTTP_CLIENTS, HTTP_METHODS, Http(HttpCall::NamedForMethod)),
];

const PROCESSES: &[Row<CallKind>] = &[
    methods("std.process.Command", "output", Process(Launch::Built { shares_stdin: false, blocks: true })),
    methods(
        "async_std.process.Command async_process.Command",
        "output",
        Process(Launch::Built { shares_stdin: false, blocks: false }),
    ),
    methods("std.process.Command", "status", Process(Launch::Built { shares_stdin: true, blocks: true })),
    methods("std.process.Command", "spawn", Process(Launch::Built { shares_stdin: true, blocks: false })),
    methods(
        "tokio.process.Command async_std.process.Command async_process.Command",
        "output status spawn",
        Process(Launch::Built { shares_stdin: true, blocks: false }),
    ),
];

const STORES: &[Row<CallKind>] = &[
    calls("redis", common::REDIS_READS, Store(Action::Read)),
    calls("redis", common::REDIS_ADDS, Store(Action::Add)),
    calls("redis", common::REDIS_CHANGES, Store(Action::Change)),
    calls("redis", common::REDIS_DELETES, Store(Action::Delete)),
    calls("redis", common::REDIS_POPS, Pop),
    calls("sled", "compare_and_swap", Store(Action::Change)),
    calls("mongodb", "aggregate distinct", Store(Action::Read)),
    calls("redis mongodb sled qdrant_client elasticsearch", ANY, StoreMethod),
    calls("lettre", ANY, MessengerMethod),
];

#[rustfmt::skip]
const PURE: &[Row<CallKind>] = &[
    methods(ANY, "len is_empty chars lines trim starts_with ends_with split_whitespace to_lowercase to_uppercase display
        to_string_lossy push_str push_back", Pure),
    methods(ANY, "iter collect rev enumerate clamp contains_key is_some is_none is_ok is_err then is_success
        error_for_status bearer_auth", Pure),
    calls("std.fs std.net std.os tokio.fs tokio.net", ANY, Unlisted),
    calls("csv.Writer csv.WriterBuilder", "from_path", Unlisted),
    functions("std.env", "set_var remove_var set_current_dir", Unlisted),
    methods(ANY, "call_tool send_request kill start_kill", Unlisted),
    methods(ANY, "lock get_mut load iter_mut sort_by sort_by_key truncate", Pure),
    calls("std core alloc serde serde_json chrono time uuid base64 hmac itertools regex anyhow url urlencoding csv rmcp
        rust_mcp_sdk", ANY, Pure),
    functions_under("tokio", ANY, Pure),
    calls(HTTP_CLIENTS, ANY, Accessor),
    calls(DRIVERS, ANY, Accessor),
];

const PRINTS: &[Row<Print>] = &[
    globals("println! print!", Print::Flushed),
    globals("write! writeln!", Print::IfGivenStdout),
    methods("std.io.stdout", "write write_all", Print::ByDefault),
    functions("tracing_subscriber.fmt", "init", Print::Flushed),
    functions("tracing_subscriber tracing_subscriber.fmt", "fmt layer", Print::Formatter),
    functions("tracing_subscriber.fmt.Layer tracing_subscriber.FmtSubscriber", "new", Print::Formatter),
    functions("tracing_subscriber.fmt.Subscriber tracing_subscriber.FmtSubscriber", "builder", Print::Formatter),
];

const BLOCKING: &[Row<Blocking>] = &[
    functions("std.thread", "sleep", Always("tokio::time::sleep")),
    calls("std.process", ANY, WhenWaiting("tokio::process::Command")),
    calls("reqwest.blocking ureq", ANY, WhenWaiting("the async reqwest client")),
];

const DECODERS: &[Row<Encoding>] = &[
    calls("base64", "decode", Encoding::Base64),
    functions("serde_json", "from_str", Encoding::Json),
    functions_under("chrono", "parse_from_rfc3339", Encoding::DateTime),
    functions("uuid.Uuid", "parse_str", Encoding::Uuid),
    functions("url.Url reqwest.Url", "parse", Encoding::Url),
    functions("regex.Regex", "new", Encoding::Regex),
];

const DEADLINES: &[Row<&str>] =
    &[functions("reqwest", "get", "timeout"), methods("reqwest.Client.new", ANY, "timeout")];
