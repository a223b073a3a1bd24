//! A tool that changes what the server keeps in memory is never a proven reader, however that is kept.

use super::{python, rust, typescript_server};
use crate::model::EffectKind;
use crate::tests::support::analyse;

const SHED: &str = "class Shed:
    def __init__(self):
        self.shelves, self.crates, self.door, self.loft = {}, [], 'shut', {'boxes': []}
    def put(self, item):
        self.shelves[item] = 1
";

fn in_python(set_up: &str, work: &str) -> String {
    python(&format!(
        "import collections, functools, heapq\n{SHED}{set_up}\n@\ndef stock(item: str):\n    {work}\n    return 'Done'"
    ))
}

fn on_first_use(made: &str, work: &str) -> String {
    let getter = format!(
        "kept = None\ndef shed():\n    global kept\n    if kept is None:\n        kept = {made}\n    return kept"
    );
    in_python(&getter, work)
}

fn in_typescript(set_up: &str, work: &str) -> String {
    typescript_server(&format!(
        "{set_up}\nserver.registerTool('stock', {{ inputSchema: {{ item: z.string() }} }}, async ({{ item }}) => {{
  {work};
  return say('Done');
}});"
    ))
}

fn in_rust(set_up: &str, work: &str) -> String {
    rust("stock", &format!("{work};\nOk(String::new())")) + set_up
}

#[track_caller]
fn check(projects: &[String], is_right: fn(EffectKind, bool) -> bool) {
    for (index, project) in projects.iter().enumerate() {
        let effect = analyse(project).tool("stock").effect.clone();
        assert!(is_right(effect.kind, effect.is_proven), "case {index}: {effect:?}");
    }
}

#[test]
fn adding_to_what_is_made_on_first_use_is_a_sign_of_a_write() {
    let singleton = "class Shed { private static only: Shed; crates: string[] = [];
  static get() { if (!Shed.only) Shed.only = new Shed(); return Shed.only; }
  static other() { return (this.only ??= new Shed()); } }";
    let once = "static CRATES: std::sync::OnceLock<Mutex<Vec<String>>> = std::sync::OnceLock::new();";
    let projects = [
        on_first_use("Shed()", "shed().shelves[item] = item"),
        on_first_use("Shed()", "shed().crates.append(item)"),
        on_first_use("Shed()", "shed().door = item"),
        on_first_use("Shed()", "shed().loft['boxes'].append(item)"),
        on_first_use("[]", "shed().append(item)"),
        in_python("@functools.cache\ndef shed():\n    return Shed()", "shed().crates.append(item)"),
        in_python("class One(type): ...\nclass Barn(Shed, metaclass=One): ...", "Barn().crates.append(item)"),
        in_typescript(singleton, "Shed.get().crates.push(item)"),
        in_typescript(singleton, "Shed.other().crates.push(item)"),
        in_rust(once, "CRATES.get_or_init(|| Mutex::new(Vec::new())).lock().unwrap().push(args.text)"),
    ];
    check(&projects, |kind, _| kind == EffectKind::Write);
}

#[test]
fn any_other_change_to_what_was_there_before_rules_out_a_proof() {
    let projects = [
        in_python("seed = json.load(open('seed.json'))", "seed['crates'].append(item)"),
        in_python("counts = collections.Counter()", "counts[item] += 1"),
        in_python("queue = []", "heapq.heappush(queue, item)"),
        in_python("shed = Shed()", "setattr(shed, item, 1)"),
        in_python("shed = Shed()\ndef keep(item):\n    shed.put(item)", "keep(item)"),
        in_python("crates = []\ndef drain():\n    crates.clear()\ndef handle(item):\n    drain()", "handle(item)"),
        in_rust("", "self.last.lock().unwrap().take()"),
        in_python("", "os.environ['ITEM'] = item"),
        in_python("", "os.system(f'ping {item}')"),
        in_typescript("", "process.env.ITEM = item"),
        in_rust(
            "static COUNT: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);",
            "COUNT.store(1, SeqCst)",
        ),
    ];
    check(&projects, |kind, is_proven| !(kind == EffectKind::Read && is_proven));
}

#[test]
fn a_change_to_what_may_be_a_copy_is_no_certain_write() {
    let once = "fn shed() -> &'static Vec<String> { static ALL: std::sync::OnceLock<Vec<String>> = std::sync::OnceLock::new(); ALL.get_or_init(Vec::new) }";
    let projects = [
        in_rust(once, "let mut own = shed().clone(); own.push(args.text)"),
        in_python("class Listed(type): ...\nclass Barn(Shed, metaclass=Listed): ...", "Barn().crates.append(item)"),
    ];
    check(&projects, |kind, is_proven| !(kind == EffectKind::Write && is_proven));
}

#[test]
fn changing_what_this_call_makes_is_no_write() {
    let memo = "made = {}
def shed(name):
    if name in made:
        return made[name]
    made[name] = new = Shed()
    new.crates.append('straw')
    return new";
    let projects = [
        in_python("", "Shed().crates.append(item)"),
        in_python("", "json.loads(item)['crates'].append(1)"),
        in_python(memo, "shed(item)"),
    ];
    check(&projects, |kind, _| kind != EffectKind::Write);
}
