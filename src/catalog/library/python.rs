use super::Blocking::{Always, Never, WhenWaiting};
use super::CallKind::*;
use super::FileCall::{Does, MakesFolder, Opens, Transfers};
use super::common::{self, HTTP_METHODS, LOOSE_SQL_METHODS, SQL_METHODS};
use super::table::{ANY, Row, Table, calls, functions, functions_under, globals, methods};
use super::{Blocking, CallKind, Conventions, HttpCall, Launch, Libraries, Print, Shell, SqlText};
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
        built_ins: Vocabulary::new(
            "abs all any ascii bin bool bytearray bytes callable chr complex dict dir divmod enumerate filter float
            format frozenset hasattr hash hex id int isinstance issubclass iter len list locals map max memoryview min
            next object oct open ord pow print range repr reversed round set slice sorted str sum super tuple type vars
            zip aiter anext",
        ),
        children_share_stdin: true,
        shell_gets_all_words: false,
        clients_may_have_base_url: true,
        serving_blocks: true,
        callbacks_run_on_event_loop: false,
        timeout_units_per_second: 1.0,
        moves_function_to_thread: Some("asyncio.to_thread in the async code that leads here"),
        members_are_keys: false,
        errors_are_values: false,
        branches_are_expressions: false,
        parse_method_is_strict: false,
        calls_wait_for_await: true,
        slices_text_by_bytes: false,
        has_integers: true,
        has_length_member: false,
        // Arrays and query builders overload them.
        comparisons_give_booleans: false,
        splits_lazily: false,
        drops_undefined: false,
        results_are_plain_objects: false,
        formats_records_as_json: false,
    },
};

const LOGS: &[Row<CallKind>] = &[
    calls("logging loguru structlog warnings traceback sys.stdout sys.stderr sys.__stdout__ sys.__stderr__", ANY, Log),
    calls(ANY, "pprint report_progress", Log),
];

const FILE_MODULES: &str = "os os.path shutil pathlib aiofiles aiofiles.os anyio glob";
const SAVES: &str = "savefig to_csv to_excel to_json to_parquet to_pickle write_csv write_html write_image
    write_parquet";

#[rustfmt::skip]
const FILES: &[Row<CallKind>] = &[
    globals("open", File(Opens)),
    functions("io", "open", File(Opens)),
    functions(FILE_MODULES, "open", File(Opens)),
    functions(FILE_MODULES, "read", File(Does(FileAccess::Read))),
    functions(FILE_MODULES, "listdir scandir walk stat lstat exists isfile isdir getsize getmtime access glob iglob
        realpath readlink", File(Does(FileAccess::Inspect))),
    functions(FILE_MODULES, "chmod chown", File(Does(FileAccess::Change))),
    functions(FILE_MODULES, "write truncate", File(Does(FileAccess::Overwrite))),
    functions(FILE_MODULES, "remove unlink rmdir rmtree removedirs", File(Does(FileAccess::Delete))),
    functions(FILE_MODULES, "copy copy2 copyfile copytree symlink", File(Transfers(FileAccess::CopyTo))),
    functions(FILE_MODULES, "rename replace move", File(Transfers(FileAccess::RenameTo))),
    functions(FILE_MODULES, "mkdir makedirs", File(MakesFolder)),
    // Only a path has these methods.
    methods(ANY, "read_text read_bytes", File(Does(FileAccess::Read))),
    methods(ANY, "iterdir rglob is_file is_dir", File(Does(FileAccess::Inspect))),
    methods(ANY, "touch", File(Does(FileAccess::Create))),
    methods(ANY, "write_text write_bytes", File(Does(FileAccess::Overwrite))),
    methods(ANY, "unlink rmdir", File(Does(FileAccess::Delete))),
    methods(ANY, "mkdir", File(MakesFolder)),
    methods(ANY, "symlink_to hardlink_to chmod lchmod", File(Does(FileAccess::Change))),
    calls("cv2 matplotlib numpy", "imwrite savefig savetxt savez", Saves(FileAccess::Overwrite)),
    methods(ANY, SAVES, Saves(FileAccess::Overwrite)),
    // A document is mostly saved to where it was loaded from.
    methods(ANY, "save", Saves(FileAccess::Rewrite)),
    methods(ANY, "open", OnPath(Opens)),
    methods(ANY, "exists glob stat", OnPath(Does(FileAccess::Inspect))),
    methods(ANY, "rename replace move move_into", OnPath(Transfers(FileAccess::RenameTo))),
    methods(ANY, "copy_into", OnPath(Transfers(FileAccess::CopyTo))),
    // What these were given is not seen to be a path, and may be one.
    methods(DRIVERS, SAVES, Unlisted),
    methods(DRIVERS, "to_sql to_table", Unlisted),
    calls("numpy io", "save savetxt savez savez_compressed tofile dump memmap open_memmap FileIO", Unlisted),
];

const DRIVERS: &str = "sqlite3 aiosqlite psycopg psycopg2 asyncpg pymysql aiomysql mysql pyodbc duckdb sqlalchemy
    clickhouse_connect snowflake oracledb";
const RUNS_SQL: &str = "executemany executescript exec_driver_sql execute_batch";
const FETCHES_ROWS: &str = "fetchrow fetchval fetch_all fetch_one query_one read_sql read_sql_query";

const SQL: &[Row<CallKind>] = &[
    calls(DRIVERS, SQL_METHODS, Sql(SqlText::Always)),
    calls(DRIVERS, RUNS_SQL, Sql(SqlText::Always)),
    functions("pandas", "read_sql read_sql_query", Sql(SqlText::Always)),
    calls(DRIVERS, LOOSE_SQL_METHODS, Sql(SqlText::IfItParses)),
    calls(DRIVERS, FETCHES_ROWS, Sql(SqlText::IfItParses)),
    calls(ANY, RUNS_SQL, Sql(SqlText::IfItLooksSo)),
    calls(ANY, FETCHES_ROWS, Sql(SqlText::IfItLooksSo)),
];

const HTTP_CLIENTS: &str = "requests httpx aiohttp urllib3 curl_cffi";

const HTTP: &[Row<CallKind>] = &[
    functions("urllib.request", "urlopen", Http(HttpCall::TakesRequest)),
    calls(HTTP_CLIENTS, "request stream build_request", Http(HttpCall::TakesMethod)),
    calls(HTTP_CLIENTS, HTTP_METHODS, Http(HttpCall::NamedForMethod)),
];

const fn starts(shell: Shell, blocks: bool) -> CallKind {
    Process(Launch::Direct { shell, blocks })
}

const PROCESSES: &[Row<CallKind>] = &[
    globals("eval exec", Eval),
    functions("os", "system popen", starts(Shell::Always, true)),
    functions("subprocess", "getoutput getstatusoutput", starts(Shell::Always, true)),
    functions("subprocess", "run call check_call check_output", starts(Shell::OnRequest, true)),
    functions("subprocess", "Popen", starts(Shell::OnRequest, false)),
    functions_under("asyncio", "create_subprocess_shell", starts(Shell::Always, false)),
    functions_under("asyncio", "create_subprocess_exec", starts(Shell::OnRequest, false)),
    methods("paramiko", "exec_command", Process(Launch::Remote)),
    methods("asyncssh fabric", "run sudo", Process(Launch::Remote)),
];

#[rustfmt::skip]
const STORES: &[Row<CallKind>] = &[
    calls("redis valkey", common::REDIS_READS, Store(Action::Read)),
    calls("redis valkey", common::REDIS_ADDS, Store(Action::Add)),
    calls("redis valkey", common::REDIS_CHANGES, Store(Action::Change)),
    calls("redis valkey", common::REDIS_DELETES, Store(Action::Delete)),
    calls("redis valkey", common::REDIS_POPS, Pop),
    calls(STORE_PACKAGES, "keys aggregate distinct", Store(Action::Read)),
    calls(STORE_PACKAGES, ANY, StoreMethod),
    calls("smtplib aiosmtplib sendgrid resend slack_sdk twilio telegram telethon discord pika kafka socket", ANY,
        MessengerMethod),
];
const STORE_PACKAGES: &str =
    "redis valkey pymongo motor sqlalchemy sqlmodel chromadb qdrant_client elasticsearch boto3";

#[rustfmt::skip]
const PURE: &[Row<CallKind>] = &[
    globals("getattr setattr __import__", Unlisted),
    calls(ANY, "call_tool", Unlisted),
    methods(ANY, "strip lstrip rstrip lower upper casefold capitalize splitlines partition rpartition startswith endswith
        removeprefix removesuffix isdigit isalnum isalpha zfill ljust rjust fullmatch findall finditer sub", Pure),
    methods(ANY, "isoformat strftime total_seconds hexdigest setdefault model_dump model_dump_json model_validate dict
        to_dict fetchall fetchone fetchmany readlines readline raise_for_status", Pure),
    calls("re math cmath statistics decimal fractions random secrets string textwrap datetime time calendar zoneinfo
        dateutil pytz tzlocal uuid hashlib hmac base64 binascii collections itertools functools operator typing enum copy
        dataclasses contextlib difflib fnmatch html unicodedata mimetypes platform io csv struct heapq bisect shlex
        ipaddress pathlib pydantic yaml tomllib bs4 markdownify numpy inspect threading", ANY, Pure),
    // What these hand back may be anything.
    functions_under("json mcp fastmcp fastapi", ANY, Pure),
    functions_under("os.path os.environ os.getenv os.getcwd os.fspath urllib.parse urllib.request.Request", ANY, Pure),
    functions("asyncio", "sleep Lock Semaphore timeout get_event_loop get_running_loop", Pure),
    calls(HTTP_CLIENTS, ANY, Accessor),
    calls(DRIVERS, ANY, Accessor),
];

const PRINTS: &[Row<Print>] = &[
    globals("print", Print::UnlessSentTo("file")),
    functions("rich", "print", Print::UnlessSentTo("file")),
    functions("pprint", "pprint pp", Print::UnlessSentTo("stream")),
    functions("click typer", "echo secho", Print::Echo),
    functions("sys.stdout sys.stdout.buffer", "write", Print::Buffered),
    functions("logging", "basicConfig StreamHandler", Print::IfGivenStdout),
    methods("rich.console.Console", "print log", Print::ByDefault),
];

const BLOCKING: &[Row<Blocking>] = &[
    functions("time", "sleep", Always("await asyncio.sleep")),
    calls("os subprocess", ANY, WhenWaiting("asyncio.create_subprocess_exec")),
    calls("httpx.AsyncClient", ANY, Never),
    calls("httpx", ANY, WhenWaiting("httpx.AsyncClient")),
    calls("requests urllib urllib3", ANY, WhenWaiting("asyncio.to_thread")),
];

const DECODERS: &[Row<Encoding>] = &[
    functions("base64", "b64decode urlsafe_b64decode standard_b64decode", Encoding::Base64),
    functions("json", "loads", Encoding::Json),
    functions("datetime.date", "fromisoformat", Encoding::Date),
    functions("datetime.datetime", "fromisoformat", Encoding::DateTime),
    functions("dateutil.parser", "isoparse", Encoding::DateTime),
    functions("uuid", "UUID", Encoding::Uuid),
    functions_under(ANY, "URL", Encoding::Url),
    globals("int float", Encoding::Number),
    functions("re", "compile", Encoding::Regex),
];

const DEADLINES: &[Row<&str>] = &[
    calls("requests", ANY, "timeout"),
    functions("urllib.request", "urlopen", "timeout"),
    functions("subprocess", "run call check_call check_output", "timeout"),
];
