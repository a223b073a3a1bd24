//! Names that mean the same in every language.

use super::CallKind::{self, Http, Log, Lookup, Pure, Sql};
use super::table::{ANY, Row, calls, methods};
use super::{HttpCall, SqlText};

pub(super) const HTTP_METHODS: &str = "get head post put patch delete";

pub(super) const LOG_LEVELS: &str = "trace debug info warn warning error exception critical log";

/// Methods of a driver that run nothing but SQL.
pub(super) const SQL_METHODS: &str = "exec execute query prepare";
/// Methods that run SQL in one library, and something else in the next.
pub(super) const LOOSE_SQL_METHODS: &str = "fetch run all get raw sql unsafe command";

pub(super) const REDIS_READS: &str =
    "mget hget hmget hgetall hkeys hvals hlen hexists keys ttl type info dbsize lrange llen
    lindex smembers scard sismember zrange zrevrange zscore zcard xrange xrevrange xread xlen";
pub(super) const REDIS_ADDS: &str = "lpush rpush sadd zadd xadd";
pub(super) const REDIS_CHANGES: &str = "mset setex setnx hset hmset incr incrby decr decrby hincrby lset xack getset";
pub(super) const REDIS_POPS: &str = "lpop rpop spop getdel get_del";
pub(super) const REDIS_DELETES: &str = "hdel lrem ltrim srem zrem xdel xtrim flushdb flushall";

pub(super) const LOGS: &[Row<CallKind>] = &[calls(ANY, LOG_LEVELS, Log), calls(ANY, "print", Log)];

/// Calls on a receiver of any kind, which their arguments give away.
pub(super) const BY_ARGUMENTS: &[Row<CallKind>] = &[
    calls(ANY, SQL_METHODS, Sql(SqlText::IfItLooksSo)),
    calls(ANY, LOOSE_SQL_METHODS, Sql(SqlText::IfItLooksSo)),
    calls(ANY, HTTP_METHODS, Http(HttpCall::NamedForMethodIfUrl)),
    calls(ANY, "request", Http(HttpCall::TakesRecord)),
    calls(ANY, "goto", Http(HttpCall::Navigates)),
];

/// Methods that change nothing lasting, whatever they are called on. Those that change a collection matter only when
/// it is shared, which is judged apart.
#[rustfmt::skip]
pub(super) const PURE_METHODS: &[Row<CallKind>] = &[
    methods(ANY, "get", Lookup),
    methods(ANY, "split rsplit join format replace encode decode repeat concat match search parse", Pure),
    methods(ANY, "count index find rfind keys values entries items copy filter map reduce sort reverse first last next
        any all sum min max abs round floor ceil contains take skip append extend push", Pure),
    methods(ANY, "json text bytes status header headers timeout read close cursor acquire release digest timestamp
        title group groups", Pure),
];
