use super::Blocking::{Always, WhenWaiting};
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
        built_ins: Vocabulary::new("AbortController AbortSignal Array ArrayBuffer BigInt Blob Boolean Buffer DataView Date Float32Array
            Float64Array FormData Headers Int32Array Intl JSON Map Math Number Object Promise RegExp Request Response Set
            String Symbol TextDecoder TextEncoder URL URLSearchParams Uint8Array Uint32Array WeakMap WeakSet atob btoa
            clearInterval clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent fetch
            isFinite isNaN parseFloat parseInt performance process queueMicrotask setImmediate setInterval setTimeout
            structuredClone super"),
        children_share_stdin: false,
        shell_gets_all_words: true,
        clients_may_have_base_url: true,
        serving_blocks: false,
        callbacks_run_on_event_loop: true,
        timeout_units_per_second: 1000.0,
        moves_function_to_thread: None,
        members_are_keys: true,
        errors_are_values: false,
        branches_are_expressions: false,
        parse_method_is_strict: false,
        calls_wait_for_await: false,
        slices_text_by_bytes: false,
        has_integers: false,
        has_length_member: true,
        comparisons_give_booleans: true,
        splits_lazily: false,
        drops_undefined: true,
        results_are_plain_objects: true,
        formats_records_as_json: false,
    },
};

const LOGS: &[Row<CallKind>] =
    &[calls("pino winston debug process.stdout process.stderr", ANY, Log), calls(ANY, "reportProgress", Log)];

const FILE_MODULES: &str = "fs fs.promises fs/promises fs-extra graceful-fs glob Deno Bun";

#[rustfmt::skip]
const FILES: &[Row<CallKind>] = &[
    functions(FILE_MODULES, "open openSync", File(Opens)),
    functions(FILE_MODULES, "read readFile readFileSync readTextFile readJson createReadStream",
        File(Does(FileAccess::Read))),
    functions(FILE_MODULES, "stat lstat statSync lstatSync exists existsSync access accessSync readdir readdirSync glob
        pathExists realpath realpathSync readlink", File(Does(FileAccess::Inspect))),
    functions(FILE_MODULES, "appendFile appendFileSync", File(Does(FileAccess::Append))),
    functions(FILE_MODULES, "chmod chmodSync chown", File(Does(FileAccess::Change))),
    functions(FILE_MODULES, "write writeFile writeFileSync writeTextFile writeJson outputFile createWriteStream create
        truncate", File(Does(FileAccess::Overwrite))),
    functions(FILE_MODULES, "rm rmSync unlink unlinkSync rmdir rmdirSync remove removeSync emptyDir",
        File(Does(FileAccess::Delete))),
    functions(FILE_MODULES, "copy copyFile copyFileSync cp cpSync symlink symlinkSync",
        File(Transfers(FileAccess::CopyTo))),
    functions(FILE_MODULES, "rename renameSync move moveSync", File(Transfers(FileAccess::RenameTo))),
    functions(FILE_MODULES, "mkdir mkdirSync ensureDir ensureDirSync", File(MakesFolder)),
];

const DRIVERS: &str = "pg postgres mysql mysql2 mysql2/promise better-sqlite3 sqlite sqlite3 mssql duckdb oracledb";

const SQL: &[Row<CallKind>] = &[
    calls(DRIVERS, SQL_METHODS, Sql(SqlText::Always)),
    calls(DRIVERS, LOOSE_SQL_METHODS, Sql(SqlText::IfItParses)),
    calls(ANY, "$queryRawUnsafe $executeRawUnsafe", Sql(SqlText::IfItLooksSo)),
];

const HTTP_CLIENTS: &str = "axios got ky superagent undici node-fetch cross-fetch ofetch";

const HTTP: &[Row<CallKind>] = &[
    globals("fetch", Http(HttpCall::TakesOptions)),
    globals(HTTP_CLIENTS, Http(HttpCall::TakesOptions)),
    functions("globalThis undici", "fetch", Http(HttpCall::TakesOptions)),
    functions_under("ofetch", "ofetch $fetch raw", Http(HttpCall::TakesOptions)),
    functions("http https", "get", Http(HttpCall::TakesOptions)),
    calls(HTTP_CLIENTS, "request stream", Http(HttpCall::TakesMethod)),
    calls(HTTP_CLIENTS, HTTP_METHODS, Http(HttpCall::NamedForMethod)),
];

const fn starts(shell: Shell, blocks: bool) -> CallKind {
    Process(Launch::Direct { shell, blocks })
}

const PROCESSES: &[Row<CallKind>] = &[
    globals("eval Function", Eval),
    functions("vm", "runInThisContext runInNewContext", Eval),
    calls("run-applescript", ANY, Eval),
    calls("applescript", "execString", Eval),
    calls("node-powershell", "invoke addCommand", Eval),
    functions("child_process shelljs", "exec", starts(Shell::Always, false)),
    functions("child_process", "execSync", starts(Shell::Always, true)),
    functions("child_process", "spawnSync execFileSync", starts(Shell::OnRequest, true)),
    functions("child_process", "spawn execFile", starts(Shell::OnRequest, false)),
    functions_under("execa", "execa execaCommand", starts(Shell::OnRequest, false)),
    methods("ssh2", "exec", Process(Launch::Remote)),
    methods("node-ssh", "execCommand", Process(Launch::Remote)),
];

const REDIS: &str = "redis ioredis";
const STORE_PACKAGES: &str = "redis ioredis mongodb mongoose @prisma/client drizzle-orm knex chromadb elasticsearch";

#[rustfmt::skip]
const STORES: &[Row<CallKind>] = &[
    calls(REDIS, common::REDIS_READS, Store(Action::Read)),
    calls(REDIS, common::REDIS_ADDS, Store(Action::Add)),
    calls(REDIS, common::REDIS_CHANGES, Store(Action::Change)),
    calls(REDIS, common::REDIS_DELETES, Store(Action::Delete)),
    calls(REDIS, common::REDIS_POPS, Pop),
    calls("redis", "mGet hGet hmGet hGetAll hKeys hVals hLen hExists dbSize lRange lLen lIndex sMembers sCard sIsMember
        zRange zScore zCard xRange xRevRange xRead xLen", Store(Action::Read)),
    calls("redis", "lPush rPush sAdd zAdd xAdd", Store(Action::Add)),
    calls("redis", "mSet setEx setNX hSet incrBy decrBy hIncrBy lSet xAck getSet", Store(Action::Change)),
    calls("redis", "hDel lRem lTrim sRem zRem xDel xTrim flushDb flushAll", Store(Action::Delete)),
    calls("redis", "lPop rPop sPop getDel", Pop),
    // It renews the key's life, which may or may not matter.
    calls(REDIS, "getEx", Unlisted),
    calls(STORE_PACKAGES, "keys aggregate distinct", Store(Action::Read)),
    calls(STORE_PACKAGES, ANY, StoreMethod),
    // It takes a message off the queue.
    methods("amqplib", "get", Unlisted),
    calls("nodemailer @sendgrid/mail resend @slack/web-api twilio telegram discord.js kafkajs amqplib", ANY,
        MessengerMethod),
];

#[rustfmt::skip]
const PURE: &[Row<CallKind>] = &[
    globals("require import WebSocket Worker Reflect clearInterval", Unlisted),
    functions("process", "chdir kill umask", Unlisted),
    // The SDK's client can reach any tool of another server.
    calls("@modelcontextprotocol/sdk", "callTool request send", Unlisted),
    methods(ANY, "trim trimStart trimEnd toLowerCase toUpperCase toString startsWith endsWith includes indexOf lastIndexOf
        slice substring padStart padEnd charAt replaceAll localeCompare test", Pure),
    methods(ANY, "toFixed toISOString toLocaleString toLocaleDateString getTime some every flat has at unshift then catch
        finally safeParse", Pure),
    calls("path url util crypto buffer querystring zod minimatch diff date-fns dayjs lodash cheerio turndown js-yaml yaml
        uuid @modelcontextprotocol/sdk @modelcontextprotocol/server", ANY, Pure),
    functions_under("fastmcp os.homedir os.tmpdir", ANY, Pure),
    calls(HTTP_CLIENTS, ANY, Accessor),
    calls(DRIVERS, ANY, Accessor),
];

const PRINTS: &[Row<Print>] = &[
    functions("console", "log info debug dir table", Print::Flushed),
    functions("process.stdout", "write", Print::Flushed),
    methods("pino", "info warn error", Print::ByDefault),
];

const BLOCKING: &[Row<Blocking>] = &[
    functions("Atomics", "wait", Always("an awaited timer")),
    calls("child_process", ANY, WhenWaiting("the asynchronous execFile or spawn")),
];

const DECODERS: &[Row<Encoding>] = &[
    globals("atob", Encoding::Base64),
    functions("JSON", "parse", Encoding::Json),
    functions_under(ANY, "URL", Encoding::Url),
    globals("BigInt", Encoding::Number),
    globals("RegExp", Encoding::Regex),
];

const DEADLINES: &[Row<&str>] = &[
    globals("fetch node-fetch", "signal"),
    calls("axios", ANY, "timeout"),
    functions("child_process", "exec execSync execFile execFileSync spawnSync", "timeout"),
];
