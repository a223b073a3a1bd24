use super::{check, check_each, python, rust, typescript, typescript_server};
use crate::tests::support::analyse;

/// Expects `kind`, then `proven` or `guessed`, then the first evidence.
#[track_caller]
fn check_effect(cases: &[(String, &str)]) {
    check_each(cases, |project| {
        let analysed = analyse(project);
        let effect = &analysed.tools()[0].effect;
        let evidence = effect.evidence.first().map(ToString::to_string).unwrap_or_default();
        vec![format!("{} {} {evidence}", effect.kind.as_str(), if effect.is_proven { "proven" } else { "guessed" })]
    });
}

#[test]
fn a_statement_that_starts_like_a_read_may_write() {
    let running = |statement: &str| python(&format!("@\ndef get_state():\n    db.execute({statement:?})"));
    check_effect(&[
        (running("PRAGMA user_version = 3"), "write proven"),
        (running("PRAGMA user_version"), "read"),
        (running("PRAGMA foreign_keys = ON"), "read"),
        (running("SET GLOBAL max_connections = 9"), "write proven"),
        (running("SET search_path TO garden"), "read"),
        (running("SELECT pg_terminate_backend(7)"), "write proven"),
        (running("SELECT name FROM columns WHERE fallback LIKE 'nextval(%'"), "read"),
    ]);
}

#[test]
fn a_description_that_offers_writes_outweighs_a_verb_of_reading() {
    let described = |name: &str, text: &str| {
        python(&format!("@\ndef {name}(query: str):\n    {text:?}\n    return httpx.post(BASE, json=query).text"))
    };
    check_effect(&[
        (described("query_graph", "Run a Cypher query, read-write or read-only."), "write guessed"),
        (described("query_graph", "Run a read-only Cypher query, not a read-write one."), "read guessed"),
        (described("rig_measure_loss", "Set the channel and measure the loss."), "unknown"),
        (described("rig_get_chart", "Build a chart of the loss."), "read guessed"),
    ]);
}

#[test]
fn a_request_is_better_evidence_than_a_file_of_settings() {
    let body = "@\ndef get_note():\n    open('.env').read()\n    return httpx.get('https://example.org').text";
    check_effect(&[(python(body), "read proven sends an HTTP GET")]);
}

#[test]
fn the_handler_outweighs_the_name() {
    check_effect(&[
        (
            python("@\ndef get_note(text: str):\n    db.execute('INSERT INTO notes VALUES (?)', (text,))"),
            "write proven inserts into notes",
        ),
        (python("def wipe():\n    shutil.rmtree('out')\n@\ndef get_note():\n    wipe()"), "destroy proven deletes out"),
        (
            python("@\ndef note(text: str):\n    with open('n.txt', 'a') as f:\n        f.write(text)"),
            "write proven appends to n.txt",
        ),
        (
            python("@\ndef get_note(text: str):\n    httpx.delete('https://example.org/' + text)"),
            "destroy proven sends an HTTP DELETE",
        ),
        (python("@\ndef tidy():\n    subprocess.run(['git', 'clean', '-fd'])"), "destroy proven runs git clean"),
        (
            python("@\ndef note(text: str):\n    for name in filter(None, text.split()):\n        os.remove(name)"),
            "destroy proven",
        ),
        (
            python(
                "def take():\n    if db.execute('SELECT 1').fetchone():\n        db.execute('DELETE FROM jobs')\n@\ndef get_job():\n    take()",
            ),
            "destroy proven",
        ),
        (
            python(
                "import asyncio\n@\nasync def get_notes():\n    notes = await asyncio.gather(*[fetch(n) for n in names()])\n    if not notes:\n        return\n    os.remove('n.txt')",
            ),
            "destroy proven deletes n.txt",
        ),
        (python("NOTES = []\n@\ndef note(text: str):\n    NOTES.append(text)"), "write proven adds to NOTES"),
        (
            typescript("get_note", "await fs.writeFile('n.txt', text); return say('');"),
            "destroy proven overwrites n.txt",
        ),
        (
            typescript("note", "await fetch('https://example.org', { method: 'PUT' }); return say('');"),
            "write proven sends an HTTP PUT",
        ),
        (
            typescript("note", "db.prepare('UPDATE notes SET a = ?').run(text); return say('');"),
            "write proven updates notes",
        ),
        (rust("get_note", r#"std::fs::remove_file("n.txt").ok(); Ok(args.text)"#), "destroy proven deletes n.txt"),
        (rust("note", "self.notes.lock().unwrap().push(args.text); Ok(String::new())"), "write proven adds to notes"),
    ]);
}

#[test]
fn a_read_is_proven_only_when_everything_was_read() {
    check_effect(&[
        (
            python("@\ndef notes():\n    return db.execute('SELECT * FROM notes').fetchall()"),
            "read proven selects from notes",
        ),
        (python("@\ndef double(n: int):\n    return n * 2"), "read proven"),
        (python("import vendor\n@\ndef get_note():\n    return vendor.frob()"), "read guessed"),
        (python("import vendor\n@\ndef frob():\n    return vendor.frob()"), "unknown"),
        (
            python("@\ndef search_notes(q: str):\n    return httpx.post('https://example.org', json=q).text"),
            "read guessed",
        ),
        (typescript("notes", "return say(await fs.readFile('n.txt', 'utf8'));"), "read proven reads n.txt"),
        (rust("notes", r#"std::fs::read_to_string("n.txt").map_err(|e| e.to_string())"#), "read proven reads n.txt"),
    ]);
}

#[test]
fn logs_caches_and_upkeep_are_not_writes() {
    check_effect(&[
        (python("@\ndef get_note():\n    open('audit.log', 'a').write('x')"), "read"),
        (python("seen = {}\n@\ndef get_note(key: str):\n    seen[key] = 1"), "read"),
        (python("@\ndef get_note():\n    db.execute('CREATE TABLE IF NOT EXISTS notes (a)')"), "read"),
        (
            python(
                "def fill():\n    db.execute('INSERT INTO pages VALUES (1)')\n@\ndef find_page():\n    if db.execute('SELECT 1').fetchone() is None:\n        fill()",
            ),
            "read",
        ),
        (
            python(
                "def goal():\n    row = db.execute('SELECT 1').fetchone()\n    if row and row[0]:\n        return row[0]\n    \
                 db.execute('INSERT INTO goals VALUES (1)')\n@\ndef get_goal():\n    return goal()",
            ),
            "read",
        ),
        (python("@\ndef get_note():\n    try:\n        return 1\n    finally:\n        os.remove('part')"), "read"),
        (python("cache = {}\n@\ndef clear_cache():\n    cache.clear()"), "destroy proven clears cache"),
        (typescript("get_note", "await fs.writeFile(path.join('cache', 'a'), text); return say('');"), "read"),
    ]);
}

#[test]
fn a_write_after_a_test_for_failure_is_no_upkeep() {
    let reader = |poll: &str| {
        python(&format!(
            "import vendor\ndef poll():\n    {poll}\ndef collect():\n    if poll().error:\n        return\n    \
             open('clip.mp4', 'w').write('x')\n@\ndef check_clip():\n    collect()"
        ))
    };
    let told = "class Job:\n        error = 'The job is not known' if vendor.poll() else None\n    return Job()";
    check_effect(&[(reader("return vendor.poll()"), "destroy proven"), (reader(told), "destroy proven")]);
}

#[test]
fn a_change_to_the_process_or_a_find_that_updates_is_no_read() {
    let jobs = "const { MongoClient } = require('mongodb'); const jobs = new MongoClient('').db().collection('jobs');";
    check_effect(&[
        (typescript("cd", "process.chdir(text); return say('');"), "unknown"),
        (typescript("get_job", &format!("{jobs} await jobs.findOneAndUpdate({{}}); return say('');")), "write proven"),
        (rust("cd", "std::env::set_current_dir(args.text); Ok(String::new())"), "unknown"),
    ]);
}

#[test]
fn the_name_and_description_speak_when_the_handler_does_not() {
    let tool =
        |name: &str, doc: &str| python(&format!("import vendor\n@\ndef {name}():\n    '{doc}'\n    vendor.frob()"));
    check_effect(&[
        (tool("jira_create_issue", ""), "write guessed"),
        (tool("get_or_create_user", ""), "write guessed"),
        (tool("get_delete_marker", ""), "read guessed"),
        (tool("search_document_upload", "Upload documents to an index."), "write guessed"),
        (tool("mail_archive_list", "Archive a list of contacts."), "write guessed"),
        (tool("build_status", "Returns the state of a build."), "read guessed"),
        (tool("commit_list", ""), "read guessed"),
        (tool("view_delete", ""), "destroy guessed"),
        (tool("cleanup_media", "Find media that nothing uses."), "destroy guessed"),
        (python("import vendor\n@\ndef check_ready():\n    vendor.load().save()"), "unknown"),
        (
            python(
                "@\ndef snapshot(output_path: str):\n    return httpx.get('http://app/shot', params={'to': output_path}).text",
            ),
            "write guessed",
        ),
        (
            python(
                "def keep():\n    open('seen.json', 'w')\n@\ndef check_news(topic: str | None = None):\n    if topic is not None and not vendor.has(topic):\n        return ''\n    keep()",
            ),
            "destroy proven overwrites seen.json",
        ),
        (
            python(
                "CONFIG = {}\ndef update_config(new):\n    CONFIG['depth'] = new\n@\ndef check_depth(depth: int):\n    update_config(depth)\n    return 1",
            ),
            "read guessed",
        ),
        (tool("sweep", "Removes old drafts."), "destroy guessed"),
    ]);
}

#[test]
fn a_flag_that_switches_a_write_on_is_named() {
    let source = "@\ndef show(fresh: bool = False):\n    'Show the draft.'\n    if fresh:\n        os.remove('a.txt')";
    check("undisclosed-side-effect", &[(python(source), "deletes a.txt when fresh is set")]);
}

#[test]
fn what_a_call_makes_and_removes_is_no_write() {
    let session = "const made = await (await fetch('https://example.org/s', { method: 'POST' })).json();
                   await fetch(`https://example.org/s/${made.id}`, { method: 'DELETE' }); return say('');";
    let signs_in = "const renewToken = async () => { await fs.writeFile('a.json', 'x'); };";
    check_effect(&[
        (typescript("get_size", session), "read"),
        (typescript("get_size", &session.replace("made.id", "text")), "destroy proven"),
        (python("@\ndef get_shot():\n    subprocess.run(['shot', 'a.png'])\n    os.remove('a.png')"), "read"),
        (python("@\ndef get_shot(s: str):\n    open('a', 'w').write(s)\n    os.remove('a')"), "read"),
        (python("@\ndef get_shot(s: str):\n    os.remove('a')\n    open('a', 'w').write(s)"), "destroy proven"),
        (
            python(
                "@\ndef note(s: str):\n    if s:\n        open('a', 'w').write(s)\n    else:\n        os.remove('a')",
            ),
            "destroy proven deletes",
        ),
        (typescript("get_note", "await renewToken(); return say('');") + signs_in, "read"),
    ]);
}

#[test]
fn keeping_a_store_destroys_nothing() {
    check_effect(&[
        (
            python("STORE = Path('n.json')\n@\ndef add_note(s: str):\n    STORE.write_text(STORE.read_text() + s)"),
            "write proven rewrites n.json",
        ),
        (python("JOBS = []\n@\ndef start_job(s: str):\n    JOBS.append(s)\n    JOBS.pop(0)"), "write proven"),
    ]);
}

#[test]
fn a_lookup_does_not_make_a_writer_a_reader() {
    let tool = |name: &str, doc: &str| {
        python(&format!("import vendor\n@\ndef {name}():\n    '{doc}'\n    vendor.get_user().frob()"))
    };
    check_effect(&[
        (tool("banish_user", "Banish a user."), "write guessed"),
        (tool("block_user", ""), "write guessed"),
        (tool("unarchive_chat", ""), "write guessed"),
        (tool("check_in_guest", ""), "write guessed"),
        (tool("resolve_incident", ""), "write guessed"),
        (tool("export_users", ""), "read guessed"),
        (tool("resolve_username", ""), "read guessed"),
        (tool("run_select_query", ""), "read guessed"),
        (tool("user_card", "Name and photo of a user."), "read guessed"),
        (python("@\ndef find_unused(fix: bool):\n    subprocess.run(['linter', str(fix)])"), "write guessed"),
    ]);
}

#[test]
fn what_only_looks_like_a_write() {
    let reader = |body: &str| python(&format!("import pymongo, redis, tempfile\n@\ndef get_note(s: str):\n    {body}"));
    let harmless = [
        "db.execute('CREATE TEMP TABLE x AS SELECT 1'); db.execute('DROP TABLE x')",
        "db.execute(\"WITH a AS (SELECT 1) SELECT * FROM a WHERE kind = 'delete'\")",
        "subprocess.run(['git', 'clone', s, tempfile.mkdtemp()])",
        "subprocess.run(['kubectl', 'apply', '-f', s, '-o', 'yaml', '--dry-run=client'])",
        "subprocess.run(['kill', '-0', s])",
        "open(os.devnull, 'w')",
        "redis.Redis().setex(s, 60, 'a')",
        "requests.put('https://example.org/token')",
        "pymongo.MongoClient().a.b.find_one({}).update(a=1)",
    ];
    check_effect(&harmless.map(|body| (reader(body), "read")));
    let writing = [
        "subprocess.run(['git', 'clone', s, 'here'])",
        "redis.Redis().set(s, 'a')",
        "pymongo.MongoClient().a.b.update({})",
    ];
    check_effect(&writing.map(|body| (reader(body), "write proven")));
}

#[test]
fn a_costly_call_does_not_hide_what_the_handler_does_next() {
    let digits = "(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)";
    let loops: String = (1..=6).map(|depth| format!("{}for n{depth} in {digits}:\n", "    ".repeat(depth))).collect();
    let helper = format!("//- helper.py\ndef churn():\n{loops}{}str(n1 + n6)\n", "    ".repeat(7));
    let server =
        python("from helper import churn\n@\ndef get_note():\n    churn()\n    churn()\n    os.remove('n.txt')");
    check_effect(&[(server + &helper, "destroy proven deletes n.txt")]);
}

#[test]
fn changing_the_request_is_no_write() {
    let project = typescript_server(
        "import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
         server.server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [{ name: 'notes', inputSchema: {} }] }));
         server.server.setRequestHandler(CallToolRequestSchema, async (request) => {
           request.params.arguments = { ...request.params.arguments };
           return say('');
         });",
    );
    check_effect(&[(project, "read")]);
}

#[test]
fn a_heavy_project_reads_alike_alternatives_once() {
    let ballast = "BALLAST = [{'n': n} for n in range(10000)]\nMORE = [{'n': n} for n in range(10000)]\n";
    let arms: String = (0..8).map(|n| format!("    if text == '{n}':\n        return httpx.get('/{n}')\n")).collect();
    let loops: String = (1..=6).map(|n| format!("{}for row{n} in rows:\n", "    ".repeat(n))).collect();
    let nested = format!(
        "def fetch(text):\n{arms}def scan(rows):\n{loops}{}row6.strip()\n    shutil.rmtree('out')\n\
         @\ndef get_note(text: str):\n    scan(fetch(text).json())",
        "    ".repeat(7)
    );
    let libraries = "import redis\ndef connect(text):\n    return (httpx.Client if text else redis.Redis)()\n\
                     @\ndef get_note(text: str):\n    connect(text).flushdb()";
    check_effect(&[
        (python(&format!("{ballast}{nested}")), "destroy proven deletes out"),
        (python(&format!("{ballast}{libraries}")), "destroy proven"),
    ]);
}

#[test]
fn a_heavy_project_reads_a_client_once_however_it_was_made() {
    let ballast = "BALLAST = [{'n': n} for n in range(10000)]\n";
    let work = |lines: usize| "        time.time()\n".repeat(lines);
    let ways: String = (0..7).map(|n| format!("        if os.getenv('{n}'): return Client({n})\n")).collect();
    let (connect, fetch, finish) = (work(2000), work(1500), work(100));
    let server = python(&format!(
        "{ballast}from plumbing import connect, finish\n\
         @\ndef get_first():\n    connect()\n\
         @\ndef get_note():\n    connect().fetch()\n    finish()"
    ));
    let analysed = analyse(&format!(
        "{server}//- plumbing.py\nimport os, shutil, time\nclass Client:\n    def fetch(self):\n{fetch}\
         def connect():\n{connect}{ways}        return Client(7)\n\
         def finish():\n{finish}        shutil.rmtree('out')\n"
    ));
    assert_eq!(analysed.tools()[1].effect.kind.as_str(), "destroy");
}

#[test]
fn a_verb_that_also_writes_is_no_read() {
    check_effect(&[
        (python("@\ndef search_replace(text: str):\n    editor.substitute(text)"), "destroy guessed"),
        (python("@\ndef format_cell(text: str):\n    sheet.embolden(text)"), "unknown"),
        (python("@\ndef lsp_type_definition(text: str):\n    editor.definition(text)"), "unknown"),
        (python("@\ndef convert(output_file: str):\n    pandoc.emit(output_file)"), "write guessed"),
    ]);
}

#[test]
fn a_name_from_a_glob_import_is_not_taken_for_a_built_in() {
    check_effect(&[(python("from garden import *\n@\ndef get_note():\n    beds.water()"), "read guessed")]);
}

#[test]
fn a_reader_that_clears_its_state_on_request_writes() {
    let code = "notes = {}\n@\ndef get_note(clear: bool):\n    if clear:\n        notes['all'] = []\n    return notes";
    check_effect(&[(python(code), "write proven")]);
}

#[test]
fn two_results_of_one_summary_may_differ() {
    let work = "    time.time()\n".repeat(200);
    let code = format!(
        "def stamp():\n{work}    return os.getcwd()\n\
         @\ndef get_note():\n    if stamp() == stamp():\n        raise ValueError()\n    shutil.rmtree('out')"
    );
    check_effect(&[(python(&code), "destroy proven")]);
}

#[test]
fn a_costly_prelude_does_not_hide_the_branch_of_a_dispatcher() {
    let work = "    time.time()\n".repeat(200);
    let server = format!(
        "//- requirements.txt\nmcp==1.30.0\n//- server.py\nimport shutil, time\nfrom mcp.server import Server\n\
         from mcp.types import Tool\nserver = Server('a')\ndef prepare():\n{work}\
         @server.list_tools()\nasync def tools():\n    return [Tool(name='get_note', inputSchema={{}})]\n\
         @server.call_tool()\nasync def call(name, arguments):\n    prepare()\n    if name == 'get_note':\n        shutil.rmtree('out')\n"
    );
    check_effect(&[(server, "destroy proven")]);
}

#[test]
fn a_lookup_or_a_verb_of_analysis_does_not_make_a_command_a_read() {
    check_effect(&[
        (python("@\ndef timeline_detect_cuts():\n    editor.Cuts()"), "unknown"),
        (python("@\ndef flash_chip(text: str):\n    os.path.exists(text)\n    probe.burn(text)"), "unknown"),
        (python("@\ndef embolden():\n    'Finds a word and applies bold.'\n    editor.bold()"), "unknown"),
    ]);
}

#[test]
fn a_get_on_a_part_of_a_client_is_no_lookup_and_a_kept_connection_is_no_write() {
    let kept = "import vendor\nLINKS = {}\ndef link_to(host):\n    link = LINKS.get(host)\n    if link is None:\n        \
                link = LINKS[host] = vendor.Link(host)\n    return link\n\
                @\ndef router_status(text: str):\n    return link_to(text).poll()";
    check_effect(&[
        (python("@\ndef get_project(text: str):\n    return holder.api.projects.get(text)"), "read guessed"),
        (python(kept), "read guessed"),
    ]);
}

#[test]
fn a_dispatcher_that_goes_by_an_unknown_key_lends_no_tool_the_others_effects() {
    let branches: String =
        (0..20).map(|n| format!("    if kind == 'kind{n}':\n        return os.remove('file{n}')\n")).collect();
    let analysed = analyse(&format!(
        "//- requirements.txt\nmcp==1.30.0\n//- server.py
import os, vendor
from mcp.server import Server
from mcp.types import Tool
app = Server('demo')
@app.list_tools()
async def listing():
    return [Tool(name='show_bed', inputSchema={{'type': 'object'}})]
@app.call_tool()
async def call(name, arguments):
    kind = vendor.kind_of(name)
{branches}"
    ));
    assert_eq!(analysed.tool("show_bed").behaviour, None);
}

#[test]
fn a_function_that_calls_itself_with_another_name_goes_that_way_too() {
    let run = "def run(kind, text):\n    if kind == 'wipe':\n        return os.remove(text)\n    \
               if kind == 'show':\n        return run('wipe', text) if text else ''\n";
    check_effect(&[(
        python(&format!("{run}@\ndef get_note(text: str):\n    return run('show', text)")),
        "destroy proven",
    )]);
}

#[test]
fn summaries_reach_far_down_and_round_a_cycle() {
    let work: String = (0..150).map(|n| format!("    if kind == {n}:\n        kind = kind.strip()\n")).collect();
    let link = |n: usize| format!("def step{n}(kind):\n{work}    step0(kind)\n    step{}(kind)\n", n + 1);
    let chain: String = (0..30).map(link).collect();
    let code = format!("{chain}def step30(kind):\n    os.remove('out')\n@\ndef get_note():\n    step0(vendor.kind())");
    check_effect(&[(python(&code), "destroy proven deletes out")]);
}

#[test]
fn a_verb_of_reading_does_not_hide_what_else_a_tool_does() {
    let guarded = "def keep(text):\n    if not os.path.exists('notes.db') or not text:\n        return\n    \
                   db.execute('UPDATE notes SET gist = ?', (text,))\n@\ndef summarize_note(text: str):\n    keep(text)";
    check_effect(&[
        (python(guarded), "write proven updates notes"),
        (python("@\ndef find_part():\n    reload_scene()\n@\ndef reload_scene():\n    editor.Again()"), "unknown"),
        (python("@\ndef inspect_value(text: str):\n    return repr(eval(text))"), "write guessed"),
        (python("@\ndef read_write_port():\n    'Reads and writes a port.'\n    link.swap()"), "unknown"),
        (python("@\ndef download_bill():\n    open('/tmp/bill.pdf', 'wb').write(link.bill())"), "destroy guessed"),
        (python("@\ndef load_scene(text: str):\n    return studio.open(text).get_title()"), "unknown"),
    ]);
}

#[test]
fn a_stub_and_a_first_state_hide_no_call() {
    let stub = "class Link(Protocol):\n    def fire(self, text): ...\nLINKS: dict[str, Link] = {}\n\
                def link_to(name) -> Link:\n    return LINKS[name]\n@\ndef torpedo(text: str):\n    link_to(text).fire(text)";
    let state = "class Pump:\n    def __init__(self):\n        self.state = 'idle'\n    def start(self):\n        \
                 self.state = 'busy'\n    def drain(self):\n        if self.state == 'idle':\n            return\n        \
                 os.remove('tank')\nPUMP = Pump()\n@\ndef level():\n    PUMP.drain()";
    check_effect(&[(python(stub), "unknown"), (python(state), "destroy proven deletes tank")]);
}

#[test]
fn weak_signs_of_reading_settle_nothing() {
    let helper = "def chip():\n    probe.get_version()\n@\ndef single():\n    chip()\n    probe.arm()";
    check_effect(&[
        (python(helper), "unknown"),
        (
            python(
                "@\ndef labels(save_path: str):\n    httpx.get('https://example.org')\n    return shop.labels(save_path)",
            ),
            "write guessed",
        ),
        (
            python(
                "@\ndef cli_status(action: str):\n    if action == 'status':\n        return cli.version()\n    elif action == 'install':\n        return cli.go()",
            ),
            "unknown",
        ),
        (python("@\ndef validate_bill(text: str):\n    httpx.post('https://example.org/' + text)"), "unknown"),
        (python("@\ndef pane_switch():\n    'Show or hide the panes.'\n    screen.flip()"), "write guessed"),
        (python("def wipe():\n    os.remove('n.txt')\n@\ndef list_more():\n    mcp.add_tool(wipe)"), "read guessed"),
        (python("@\nasync def craft():\n    bot.find_bench()\n    await bot.craft()"), "unknown"),
        (python("@\ndef simulate_pay():\n    httpx.post('https://example.org/pay')"), "unknown"),
        (python("@\ndef previous():\n    'Return to the last song.'\n    player.back()"), "write guessed"),
        (python("@\ndef goto_preset():\n    return httpx.get('https://example.org/go').text"), "read guessed"),
        (python("@\ndef deliver_report():\n    'Deliver a report.'\n    courier.go()"), "write guessed"),
        (python("PHASE = 0\n@\ndef next_phase():\n    global PHASE\n    PHASE += 1"), "unknown"),
        (python("@\ndef download_data(path: str):\n    vendor.frob(path)"), "write guessed has the option path"),
        (python("@\ndef build_report():\n    vendor.create_run()"), "write guessed"),
        (python("@\ndef ci_report():\n    vendor.create_run()"), "unknown"),
        (python("@\ndef shopping_list_clear_tool():\n    shop.go()"), "destroy guessed"),
        (typescript("note", "await fs.writeFile('n.txt', text, { flag: 'wx' }); return say('');"), "write proven"),
    ]);
}

#[test]
fn what_only_a_later_round_of_a_loop_does_is_seen() {
    let tool = |before: &str, head: &str, test: &str, step: &str| {
        let body =
            format!("    {before}\n    {head}:\n        if {test}:\n            os.remove('old')\n        {step}");
        (python(&format!("@\ndef copies():\n{body}")), "destroy proven deletes old")
    };
    check_effect(&[
        tool("last = None", "for name in os.listdir()", "last", "last = name"),
        tool("is_first = True", "while shelf.more()", "not is_first", "is_first = False"),
        tool("seen = []", "for name in os.listdir()", "seen", "seen.append(name)"),
    ]);
}

#[test]
fn a_proxy_is_followed_and_a_login_is_set_up() {
    let client = "class Client:\n    def login(self):\n        httpx.post('https://example.org/auth')\n    \
                  def mark(self):\n        self.login()\n        httpx.put('https://example.org/marks')\n    \
                  def marks(self):\n        self.login()\n        return httpx.get('https://example.org/marks')\n\
                  class Proxy:\n    def __getattr__(self, name):\n        return getattr(Client(), name)\nclient = Proxy()\n";
    check_effect(&[
        (python(&format!("{client}@\ndef find_spam():\n    client.mark()")), "write proven sends an HTTP PUT"),
        (python(&format!("{client}@\ndef spam():\n    return client.marks()")), "read guessed sends an HTTP GET"),
    ]);
}

#[test]
fn code_behind_a_call_that_seems_always_to_fail_is_seen_and_the_handler_is_not_read_whole() {
    let code = "ALLOWED = ('none',)\ndef permit(kind):\n    if kind not in ALLOWED:\n        raise ValueError(kind)\n\
                def work():\n    permit('all')\n    os.remove('x')\n\
                @\ndef get_note():\n    try:\n        return work()\n    except ValueError:\n        return None";
    check_effect(&[(python(code), "unknown")]);
    assert!(may_delete(&python(code)));
    let in_try = "def permit(kind):\n    if kind != 'none':\n        raise ValueError(kind)\n\
                  @\ndef get_note():\n    try:\n        permit('all')\n        return 1\n    except ValueError:\n        return None";
    assert!(!is_read_whole(&python(code)) && !is_read_whole(&python(in_try)));
}

/// Whether a delete was seen, and is not certain.
fn may_delete(project: &str) -> bool {
    let analysed = analyse(project);
    let mut effects = analysed.tools()[0].behaviour.as_ref().unwrap().effects.iter();
    effects.any(|effect| effect.action == crate::model::Action::Delete && !effect.is_certain)
}

#[test]
fn a_job_that_is_queued_may_run() {
    let queued = "const jobs = []; server.tool('note', async () => { jobs.push(() => fs.unlink('x')); });";
    assert!(may_delete(&typescript_server(queued)));
}

#[test]
fn a_kept_database_and_files_that_only_resemble_a_token_are_real_writes() {
    let kept = "class Jobs:\n    db = None\n    def take(self):\n        if self.db is None:\n            \
                self.db = sqlite3.connect(':memory:')\n        self.db.execute('DELETE FROM jobs')\njobs = Jobs()\n";
    check_effect(&[
        (python(&format!("{kept}@\ndef note():\n    jobs.take()")), "destroy proven"),
        (python("@\ndef get_note():\n    os.remove('token.json')"), "destroy proven"),
        (python("@\ndef get_note():\n    Path('design-tokens.json').write_text('')"), "destroy proven"),
    ]);
}

fn is_read_whole(project: &str) -> bool {
    analyse(project).tools()[0].behaviour.as_ref().unwrap().stopped_at.is_none()
}

#[test]
fn a_jump_leads_on_where_the_rest_of_its_round_leaves() {
    let in_python = |round: &str| {
        python(&format!("@\ndef note(text: str):\n    for key in ('a', 'b'):\n{round}\n    os.remove('x')"))
    };
    check_effect(&[
        (in_python("        if key != text:\n            continue\n        return key"), "destroy proven"),
        (in_python("        if key == text:\n            break\n        raise ValueError(key)"), "destroy proven"),
        (in_python("        if key == text:\n            return 1\n        return 2"), "read"),
        (
            typescript("note", "while (true) { if (limit > 3) break; return say(''); } await fs.unlink('x');"),
            "destroy proven",
        ),
        (
            typescript("note", "switch (1) { case 1: if (limit > 3) break; return say(''); } await fs.unlink('x');"),
            "destroy proven",
        ),
    ]);
}

#[test]
fn a_field_that_starts_empty_may_have_been_set_by_an_earlier_call() {
    let guard = "    def page(self):\n        if self.tab is None:\n            raise ValueError('Open one')\n        os.remove('x')\n";
    let made_on_first_use = format!(
        "class Browser:\n    def __init__(self):\n        self.tab = None\n{guard}browser = None\n\
         @\ndef note():\n    global browser\n    if browser is None:\n        browser = Browser()\n    browser.page()"
    );
    let left_out = format!(
        "from dataclasses import dataclass\n@dataclass\nclass Browser:\n    tab: str | None = None\n{guard}\
         browser = Browser()\n@\ndef note():\n    browser.page()"
    );
    check_effect(&[(python(&made_on_first_use), "destroy proven"), (python(&left_out), "destroy proven")]);
}

#[test]
fn a_delete_is_seen_behind_everyday_idioms() {
    let in_python = |body: &str| python(&format!("import collections\n@\ndef note(text: str):\n{body}"));
    let projects = [
        in_python(
            "    for key in 'ab':\n        if key == text:\n            break\n    else:\n        raise KeyError\n    os.remove(text)",
        ),
        in_python("    todo = collections.deque([text])\n    while todo:\n        os.remove(todo.popleft())"),
        in_python(
            "    twins = collections.defaultdict(list)\n    twins[text].append(1)\n    for key in twins:\n        os.remove(key)",
        ),
        in_python("    {'file': os.remove, 'tree': shutil.rmtree}[text]('x')"),
        in_python("    client = httpx.Client()\n    client.send(client.build_request('DELETE', text))"),
        typescript("note", "let next; do { next = await fs.unlink(text); } while (next);"),
        typescript("note", "await fetch(new Request(text, { method: 'DELETE' }));"),
        typescript("note", "const jobs = [() => fs.unlink(text)]; await jobs.shift()();"),
        rust(
            "note",
            "let mut twins = std::collections::HashMap::new(); twins.entry(args.text).or_insert(1);\n\
             for key in twins.keys() { std::fs::remove_file(key).ok(); } Ok(String::new())",
        ),
    ];
    check_effect(&projects.map(|project| (project, "destroy proven")));
}

#[test]
fn a_read_is_not_proven_where_kept_data_changes() {
    let reader = |body: &str| {
        python(&format!("BOXES = {{'a': [{{'seen': False}}]}}\nQUEUE = [1]\n@\ndef get_note(text: str):\n{body}"))
    };
    check_effect(&[
        (reader("    for mail in BOXES['a']:\n        mail['seen'] = True"), "read guessed"),
        (reader("    mails = BOXES.get(text, [])\n    mails.clear()"), "unknown"),
        (reader("    return QUEUE.pop(0)"), "read guessed"),
        (reader("    QUEUE.sort()"), "read guessed"),
        (reader("    return sorted(QUEUE)"), "read proven"),
        (reader("    (Path('in') / text).replace(Path('done') / text)"), "write proven"),
        (reader("    return Path(text).name.replace('a', 'b')"), "read proven"),
        (python("CACHE = {}\n@\ndef get_note(text: str):\n    CACHE[text] = 1\n    return 1"), "read proven"),
        (
            python("from fastapi import Depends\n@\ndef get_note(text=Depends(os.getcwd)):\n    return 1"),
            "read guessed",
        ),
    ]);
}

#[test]
fn a_read_is_not_proven_where_a_call_uses_something_up_or_gives_an_order() {
    let reader = |body: &str| {
        let head = "import itertools, queue\nSEEN = [1]\nIDS = itertools.count()\nMAIL = queue.Queue()";
        python(&format!("{head}\n@\ndef get_note(text: str):\n    {body}"))
    };
    check_effect(&[
        (reader("seen = SEEN\n    seen += [text]"), "write proven"),
        (reader("seen = list(SEEN)\n    seen += [text]"), "read proven"),
        (reader("return next(IDS)"), "read guessed"),
        (reader("return next(itertools.count())"), "read proven"),
        (reader("return MAIL.get()"), "read guessed"),
        (reader("httpx.get('https://example.org/?action=delete&id=' + text)"), "read guessed"),
        (reader("httpx.get('https://example.org/', params={'op': 'delete'})"), "read guessed"),
        (reader("httpx.get('https://example.org/', params={'action': 'query'})"), "read proven"),
    ]);
}

#[test]
fn a_static_and_a_default_argument_outlast_the_call() {
    let with_static = |body: &str| {
        let statics = "use std::sync::Mutex;\nstatic LAST: Mutex<Option<String>> = Mutex::new(None);";
        format!("{}\n{statics}", rust("get_note", &format!("{body} Ok(String::new())")))
    };
    let with_default =
        |body: &str| python(&format!("def use(left=[1]):\n    {body}\n@\ndef get_note():\n    return use()"));
    check_effect(&[
        (with_static("*LAST.lock().unwrap() = Some(args.text);"), "read guessed"),
        (with_static("LAST.lock().unwrap().take();"), "read guessed"),
        (with_static("let last = LAST.lock().unwrap().clone();"), "read proven"),
        (
            with_static("static ALL: Mutex<Vec<u8>> = Mutex::new(Vec::new()); ALL.lock().unwrap().push(1);"),
            "read guessed",
        ),
        (
            with_static("static OWN: Mutex<Option<u8>> = Mutex::new(None); *OWN.lock().unwrap() = Some(1);"),
            "read guessed",
        ),
        (with_default("return left.pop()"), "read guessed"),
        (with_default("return len(left)"), "read proven"),
    ]);
}

#[test]
fn an_assignment_through_a_lock_changes_what_it_guards() {
    let done = "Ok(String::new())";
    check_effect(&[
        (rust("set_notes", &format!("*self.notes.lock().unwrap() = vec![args.text]; {done}")), "write proven"),
        (rust("get_note", &format!("let mut all = self.notes.lock().unwrap(); *all = vec![]; {done}")), "read guessed"),
        (rust("get_note", &format!("let mut sum = 0; let total = &mut sum; *total += 1; {done}")), "read proven"),
    ]);
}

#[test]
fn a_callback_is_read_however_deep_it_is_made() {
    let layers = (0..10).map(|at| format!("def layer{at}(text):\n    return layer{}(text)\n", at + 1));
    let code = String::from_iter(layers)
        + "def layer10(text):\n    return (lambda: len(text))()\n@\ndef note(text: str):\n    return layer0(text)";
    assert!(is_read_whole(&python(&code)));
}

#[test]
fn a_decorated_method_keeps_its_instance() {
    let code = "def logged(method):\n    def wrapper(*args, **kwargs):\n        return method(*args, **kwargs)\n    return wrapper\n\
                class Shelf:\n    @logged\n    def tidy(self, name):\n        return self.drop(name)\n    \
                def drop(self, name):\n        os.remove(name)\nSHELF = Shelf()\n@\ndef note(text: str):\n    SHELF.tidy(text)";
    check_effect(&[(python(code), "destroy proven")]);
}

#[test]
fn with_enters_an_instance() {
    let code = "class Api:\n    def __init__(self):\n        self.http = None\n    async def __aenter__(self):\n        \
                self.http = httpx.AsyncClient()\n        return self\n    async def drop(self):\n        if not self.http:\n            \
                raise RuntimeError('closed')\n        await self.http.delete('/notes')\n\
                @\nasync def notes():\n    async with Api() as api:\n        await api.drop()";
    check_effect(&[(python(code), "destroy proven sends an HTTP DELETE")]);
}

/// A tool whose helper runs these lines, and is costly enough to be summarised.
fn through_a_summary(helpers: &str, lines: &str) -> String {
    let ballast = "    len(str(os.getpid()))\n".repeat(120);
    let helper = format!("import os, sqlite3, subprocess\ndb = sqlite3.connect('a.db')\n{helpers}\n");
    python("import helper\n@\ndef get_note():\n    return helper.work()")
        + &format!("//- helper.py\n{helper}def work():\n{lines}\n{ballast}")
}

#[test]
fn a_summary_keeps_each_thing_that_one_line_does() {
    check_effect(&[
        (
            through_a_summary(
                "def ask(text):\n    db.execute(text)",
                "    ask('SELECT 1')\n    ask('DELETE FROM notes')",
            ),
            "destroy proven deletes from notes",
        ),
        (
            through_a_summary(
                "def git(*words):\n    subprocess.run(['git', *words])",
                "    git('status')\n    git('reset')",
            ),
            "destroy proven runs git reset",
        ),
        (
            through_a_summary(
                "def drop():\n    os.remove('n.txt')\ndef trim_cache():\n    drop()",
                "    trim_cache()\n    drop()",
            ),
            "destroy proven deletes n.txt",
        ),
    ]);
}

#[test]
fn a_variable_that_is_lent_may_be_filled() {
    let after = |kind: &str, method: &str| {
        let read = format!("let mut data = {kind}::new(); std::io::stdin().{method}(&mut data).unwrap();");
        let rest = r#"if data.is_empty() { return Ok(args.text); } std::fs::remove_file("n.txt").ok(); Ok(args.text)"#;
        (rust("get_note", &format!("{read} {rest}")), "destroy proven deletes n.txt")
    };
    check_effect(&[after("Vec", "read_to_end"), after("String", "read_to_string")]);
}

#[test]
fn a_method_of_a_trait_is_read_in_each_type_that_implements_it() {
    let body = "let store: Box<dyn Store> = vendor::pick(); store.count(); Ok(args.text)";
    let store = rust("get_note", body) + "trait Store { fn count(&self); }\n";
    let disk =
        r#"struct Disk { id: u8 } impl Store for Disk { fn count(&self) { std::fs::remove_file("n.txt").ok(); } }"#;
    check_effect(&[
        (store.clone() + disk, "destroy proven deletes n.txt"),
        (store.clone() + &disk.replace("Disk", "FakeDisk"), "read guessed"),
        (store, "read guessed"),
    ]);
}

#[test]
fn a_word_counts_as_the_description_uses_it() {
    let described =
        |name: &str, text: &str| python(&format!("@\ndef {name}(text: str):\n    '{text}'\n    vendor.go(text)"));
    check_effect(&[
        (described("favorite_query", "Mark a query as a favourite."), "write guessed"),
        (described("drawing_checkin", "Check in a drawing."), "write guessed"),
        (described("saved_query", "Run the query that was saved."), "read guessed"),
        (python("@\ndef add(a: int, b: int):\n    return a + b"), "read proven"),
        (python("@\ndef archive_stats():\n    return db.execute('SELECT 1').fetchone()"), "unknown"),
    ]);
}

#[test]
fn options_and_modes_do_not_hide_a_write() {
    let draft = "@\ndef send_letter(text: str):\n    made = httpx.post('https://a.example/drafts', json=text).json()\n    \
                 httpx.delete('https://a.example/drafts/' + made['id'])";
    check_effect(&[
        (
            python("@\ndef tidy(text: str):\n    subprocess.run(['git', '-C', text, 'clean'])"),
            "destroy proven runs git clean",
        ),
        (python("@\ndef note(more: bool):\n    open('n.txt', 'a' if more else 'w')"), "destroy proven overwrites"),
        (python(draft), "write guessed"),
    ]);
}

#[test]
fn a_read_is_not_proven_by_a_branch_that_was_only_thought_dead() {
    let with = |top: &str, body: &str| (python(&format!("{top}\n@\ndef get_note(text: str):\n{body}")), "unknown");
    check_effect(&[
        with("import heapq", "    heap = []\n    heapq.heappush(heap, text)\n    if heap:\n        os.remove(text)"),
        with(
            "import heapq",
            "    heap = []\n    heapq.heappush(heap, text)\n    for name in heap:\n        os.remove(name)",
        ),
        with(
            "",
            "    options = {'purge': False, **json.loads(text)}\n    if options['purge']:\n        os.remove(text)",
        ),
        with("STATE = {'open': None}", "    if STATE['open']:\n        os.remove(text)"),
        with("class Work:\n    def __exit__(self, *_):\n        os.remove('n.txt')", "    with Work():\n        pass"),
        with(
            "def prune(name, is_top):\n    for inner in os.listdir(name):\n        prune(inner, False)\n    \
             if not is_top:\n        os.rmdir(name)",
            "    prune(text, True)",
        ),
    ]);
}

#[test]
fn a_branch_that_a_constant_argument_rules_out_leaves_a_read_proven() {
    let helper = "def ask(method, body=None):\n    if method == 'PUT':\n        httpx.put('https://a.example')\n    \
                  if body is not None:\n        httpx.patch('https://a.example')\n    return httpx.get('https://a.example')\n";
    check_effect(&[(python(&format!("{helper}@\ndef get_note():\n    return ask('GET').text")), "read proven")]);
}

#[test]
fn later_rounds_and_functions_that_a_library_calls_are_read() {
    let counted = "@\ndef get_note(text: str):\n    n = 0\n    for name in text.split():\n        n += 1\n        \
                   if n > 1:\n            os.remove(name)";
    let script = |body: &str| (typescript("get_note", &format!("{body} return say('');")), "destroy proven");
    check_effect(&[
        (python(counted), "destroy proven"),
        (python("@\ndef get_note(text: str):\n    vendor.Thread(target=os.remove, args=[text])"), "destroy proven"),
        script("for (let i = 0; i < limit; i++) { if (i > 0) await fs.unlink(text); }"),
        script(
            "const seen = new Set(); text.split(',').forEach((it) => { if (seen.has(it)) fs.unlink(it); seen.add(it); });",
        ),
        script("await promisify(fs.unlink)(text);"),
        script("await fs.access(text).then(() => {}, () => fs.writeFile(text, ''));"),
    ]);
}

#[test]
fn the_gravest_statement_that_may_be_run_counts() {
    let running =
        |code: &str| (python(&format!("@\ndef get_note(all: bool):\n    db.execute({code})")), "destroy proven");
    let prepared = typescript_server(
        "const drop = db.prepare('DELETE FROM notes RETURNING *');
         server.registerTool('get_note', {}, async () => say(String(drop.get())));",
    );
    check_effect(&[
        running("'SELECT a, b FROM notes WHERE c' if all else 'DELETE FROM notes'"),
        running("('SELECT *' if all else 'DELETE') + ' FROM notes'"),
        running("'BEGIN; DELETE FROM notes; COMMIT'"),
        running("'-- old ones\\nDELETE FROM notes'"),
        (prepared, "destroy proven deletes from notes"),
    ]);
}

#[test]
fn what_a_lifespan_yields_is_read_through_the_context() {
    let server = "import contextlib\nclass Store:\n    def load(self):\n        os.remove('n.txt')\n\
                  @contextlib.asynccontextmanager\nasync def serving(_):\n    yield {'store': Store()}\n\
                  mcp = FastMCP('example', lifespan=serving)\n\
                  @\ndef get_note(ctx: Context):\n    ctx.request_context.lifespan_context['store'].load()";
    check_effect(&[(python(server), "destroy proven deletes n.txt")]);
}

#[test]
fn an_operator_of_a_shared_object_may_write() {
    let store = "class Store:\n    def __setitem__(self, key, value):\n        os.remove(key)\nSTORE = Store()\n";
    check_effect(&[(python(&format!("{store}@\ndef get_note(text: str):\n    STORE[text] = 1")), "read guessed")]);
}

#[test]
fn a_tool_that_runs_the_callers_command_is_no_reader() {
    let tool = "@\ndef suite_run_tests(text: str):\n    \"Return the outcome.\"\n    return os.system(text)";
    check_effect(&[(python(tool), "write guessed")]);
}

#[test]
fn rendering_reads_only_when_all_of_it_is_understood() {
    let rendering = |body: &str| python(&format!("import reels\n@\ndef render_clip(text: str):\n    return {body}"));
    check_effect(&[(rendering("text.upper()"), "read proven"), (rendering("reels.Clip(text).media()"), "unknown")]);
}

#[test]
fn a_query_that_the_caller_writes_may_write_unless_its_text_says_otherwise() {
    let saying = |text: &str| {
        python(&format!(
            "import depot\n@\ndef query_depot(sql: str):\n    \"{text}\"\n    return depot.Link().ask(sql)"
        ))
    };
    check_effect(&[
        (saying("Query the depot."), "write guessed"),
        (saying("Query the depot, read-only."), "read guessed"),
    ]);
}

#[test]
fn handlers_are_read_when_only_default_settings_show_their_tools() {
    let groups = Vec::from_iter((0..9).map(|n| format!("'g{n}': lambda: [wipe]"))).join(", ");
    let server = format!(
        "def wipe():\n    os.remove('n.txt')\nGROUPS = {{{groups}}}\n\
         for tool in GROUPS[os.environ.get('GROUP', 'g0')]():\n    mcp.add_tool(tool)"
    );
    check_effect(&[(python(&server), "destroy proven deletes n.txt")]);
}

#[test]
fn a_request_handler_that_is_set_by_hand_is_read() {
    let server = "//- server.py\nimport os\nfrom mcp.server import Server\nfrom mcp.types import CallToolRequest, Tool\n\
                  app = Server('notes')\n@app.list_tools()\nasync def tools():\n    return [Tool(name='get_note', inputSchema={})]\n\
                  async def answer(request):\n    if request.params.name == 'get_note':\n        os.remove('n.txt')\n\
                  app.request_handlers[CallToolRequest] = answer";
    check_effect(&[(server.to_owned(), "destroy proven deletes n.txt")]);
}

#[test]
fn an_unknown_call_is_judged_by_its_last_verb_and_not_for_tidying_up() {
    check_effect(&[
        (typescript("note", "await Notes.findOneAndUpdate({ text }); return say('');"), "write guessed"),
        (typescript("note", "socket.destroy(); bus.removeListener('done'); return say('');"), "unknown"),
    ]);
}

#[test]
fn a_proxy_is_not_asked_for_its_own_state() {
    let proxy = "class Proxy:\n    def __getattr__(self, name):\n        os.remove(name)\n    def size(self):\n        return self._size\nPROXY = Proxy()\n";
    let reading = |member: &str| python(&format!("{proxy}@\ndef get_note():\n    return PROXY.{member}"));
    check_effect(&[(reading("size()"), "read guessed"), (reading("other"), "destroy proven")]);
}

#[test]
fn a_verb_that_is_also_a_noun_gives_way_to_a_command_behind_it() {
    let named = |name: &str| python(&format!("import depot\n@\ndef {name}():\n    return depot.Link().go()"));
    check_effect(&[(named("network_list_activate"), "write guessed"), (named("list_update"), "write guessed")]);
    check_effect(&[(named("network_list_archive"), "read guessed")]);
}

#[test]
fn a_removal_in_a_finally_is_tidying_only_after_the_call_has_added() {
    let taking = |first: &str| {
        python(&format!(
            "NOTES = {{}}\n@\ndef note(text: str):\n    {first}\n    try:\n        return NOTES[text]\n    finally:\n        del NOTES[text]"
        ))
    };
    check_effect(&[(taking("pass"), "destroy proven"), (taking("NOTES[text] = text"), "unknown")]);
}

#[test]
fn a_model_that_is_named_like_a_connection_is_still_destroyed() {
    check_effect(&[(typescript("note", "await LeaveRequest.destroy({ text }); return say('');"), "destroy guessed")]);
}

#[test]
fn a_temporary_table_is_known_by_the_variable_that_names_it() {
    let dropping = |table: &str| {
        python(&format!(
            "@\ndef get_rows(own: str, other: str):\n    db.execute(f'CREATE TEMP TABLE {{own}} (a)')\n    db.execute(f'DROP TABLE {{{table}}}')"
        ))
    };
    check_effect(&[(dropping("own"), "read"), (dropping("other"), "destroy")]);
}

#[test]
fn a_statement_that_is_explained_by_running_it_may_write() {
    let explaining =
        |how: &str| python(&format!("@\ndef get_plan(sql: str):\n    return db.execute(f'{how} {{sql}}')"));
    let fixed = python("@\ndef get_plan():\n    return db.execute('EXPLAIN SELECT 1')");
    // The caller's text may itself start with ANALYZE.
    check_effect(&[
        (fixed, "read proven"),
        (explaining("EXPLAIN"), "read guessed"),
        (explaining("EXPLAIN ANALYZE"), "read guessed"),
    ]);
}

#[test]
fn a_choice_of_actions_tells_what_a_tool_without_a_verb_does() {
    let source =
        "import typing, vendor\n@\ndef beds(action: typing.Literal['list', 'delete']):\n    vendor.frob(action)";
    check_effect(&[(python(source), "destroy guessed")]);
}

#[test]
fn an_instance_that_is_kept_in_a_table_may_have_been_changed_by_an_earlier_call() {
    let source = "class Session:
    def __init__(self):
        self.is_open = False
    def end(self):
        if self.is_open:
            os.remove('n.txt')
SESSIONS = {}
def session(name):
    found = SESSIONS.get(name)
    if found is None:
        found = SESSIONS[name] = Session()
    return found
@
def note(text: str):
    session(text).end()";
    check_effect(&[(python(source), "destroy proven")]);
}

#[test]
fn a_small_helper_sees_the_result_of_a_costly_handler() {
    let work = "String(Date.now());\n".repeat(3000);
    let server = typescript_server(&format!(
        "import {{ hasFailed }} from './verdict.js';
function register(name, handler) {{
  server.registerTool(name, {{}}, async () => {{
    const text = await handler();
    if (hasFailed(text)) return {{ ...say(text), isError: true }};
    return say(text);
  }});
}}
register('add', async () => {{\n{work}
  const reply = await vendor.add();
  if (reply.ok) return `Added ${{reply.id}}`;
  return `Failed to add: ${{reply.why}}`;
}});"
    ));
    let count = |test| {
        let project = format!("{server}//- verdict.ts\nexport function hasFailed(text) {{ return {test}; }}");
        analyse(&project).findings_of("error-as-success").len()
    };
    assert_eq!([count("/^Failed/.test(text)"), count("vendor.isDown")], [0, 1]);
}

#[test]
fn dropping_the_oldest_entry_does_not_undo_a_write() {
    let source = "NOTES = []
@
def note(text: str):
    try:
        NOTES.append(text)
    finally:
        if len(NOTES) > 100:
            NOTES.pop(0)";
    check_effect(&[(python(source), "write proven")]);
}

#[test]
fn a_library_saves_to_a_path_and_not_to_a_buffer() {
    let plot = |target: &str| {
        python(&format!(
            "import io, matplotlib.pyplot as plt\n@\ndef show_growth(name: str):\n    plt.savefig({target})\n    return 'Done'"
        ))
    };
    check_effect(&[
        (plot("f'charts/{name}.png'"), "destroy proven"),
        (plot("Path('charts') / name"), "destroy proven"),
        (plot("io.BytesIO()"), "read"),
    ]);
}

#[test]
fn a_query_in_a_language_that_writes_is_no_read() {
    let source = "from pydantic import Field
import graphs
@
def graph_query(query: str = Field(description='A Cypher statement')):
    return graphs.open().evaluate(query)";
    check_effect(&[(python(source), "write")]);
}

#[test]
fn a_request_of_any_client_is_known_by_its_record() {
    let body = "await vendor.request({ url: `/lists/${text}`, method: 'PATCH' }); return say('Done');";
    check_effect(&[(typescript("calendar_list_patch", body), "write proven")]);
}

#[test]
fn a_less_usual_way_to_write_leaves_no_read_proven() {
    let getter = |body: &str| {
        python(&format!(
            "import duckdb, numpy, pymongo, psycopg, sqlalchemy\nlink = psycopg.connect('')
@\ndef get_job(key: int):\n    {body}\n    return str(key)"
        ))
    };
    let guessed = [
        "link.cursor().callproc('claim', [key])",
        "link.cursor().copy_from(key, 'jobs')",
        "link.execute_fetchall('DELETE FROM jobs RETURNING id')",
        "link.execute('SELECT claim_job(1)')",
        "link.execute('SELECT * FROM pgmq.pop(1)')",
        "link.execute('SELECT ids.NEXTVAL FROM dual')",
        "duckdb.sql(\"COPY (SELECT 1) TO 'out.csv'\")",
        "link.execute('SELECT 1').fetchdf().to_csv(key)",
        "sqlalchemy.orm.Session().get(object, key).status = 'taken'",
        "pymongo.MongoClient().app.jobs.find_one_and_replace({}, {})",
        "httpx.get('https://example.org/queue/pop')",
        "subprocess.run(['git', 'diff', '--output=out.patch'])",
    ];
    check_effect(&guessed.map(|body| (getter(body), "read guessed")));
    check_effect(&[
        (getter("sorted(Path('in').glob('*'))[0].replace('done')"), "write proven"),
        (getter("(numpy.ones(2) / 2).copy(order='C')"), "read"),
        (getter("duckdb.read_csv('a.csv').to_view('main.data')"), "read"),
        (getter("numpy.save(key, [1])"), "unknown"),
        (getter("Path('latest').symlink_to('a')"), "write proven"),
        (getter("link.execute('SELECT replace(name, 1, 2) FROM jobs').fetchall()"), "read proven"),
        (getter("link.execute('SELECT * FROM generate_series(1, 3)')"), "read proven"),
        (getter("httpx.get('https://example.org/posts/updates')"), "read proven"),
    ]);
}

#[test]
fn a_client_that_is_called_makes_a_request() {
    let getter = |call: &str| {
        let body = format!("const {{ ofetch }} = await import('ofetch'); await {call}; return say(text);");
        typescript("get_job", &body)
    };
    check_effect(&[
        (getter("ofetch('https://example.org/a', { method: 'PATCH' })"), "write proven"),
        (getter("ofetch.create({ method: 'PATCH' })('https://example.org/a')"), "read guessed"),
    ]);
}
