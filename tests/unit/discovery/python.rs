use serde_json::json;

use super::{anchor, check, check_names, handler};
use crate::tests::support::analyse;

const OFFICIAL: &str = "//- requirements.txt\nmcp==1.30.0\n//- server.py\nimport os, functools\nfrom typing import *\nfrom pydantic import BaseModel, Field\nfrom mcp.server.fastmcp import FastMCP\nfrom mcp.types import Tool, ToolAnnotations\n";

#[test]
fn a_projects_own_decorator_is_followed() {
    let analysed = check(
        &format!(
            "{OFFICIAL}
mcp = FastMCP('s')
def reader(title):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            return function(*args, **kwargs)
        return mcp.tool(title=title, annotations=ToolAnnotations(readOnlyHint=True))(wrapper)
    return decorate
@reader('Beds')
def list_beds(zone: int):
    '''List beds.'''
"
        ),
        json!({"list_beds/title": "Beds", "list_beds/description": "List beds.", "list_beds/annotations/readOnlyHint": true, "list_beds/inputSchema/required": ["zone"]}),
    );
    assert!(anchor(&analysed, "list_beds").ends_with(" list_beds"));
}

#[test]
fn functions_that_nothing_calls_and_bound_methods_are_registered() {
    let fixture = format!(
        "{OFFICIAL}
class Garden(FastMCP):
    def __init__(self):
        super().__init__('garden')
        self.tool(name='water_bed')(self.water)
    def water(self, bed: str): pass
//- settings.py
PLUGINS = ['plugin']
//- plugin.py
def register(server):
    @server.tool()
    def prune(): pass
"
    );
    check_names(&fixture, &["water_bed", "prune"]);
    check(&fixture, json!({"water_bed/inputSchema/required": ["bed"]}));
}

#[test]
fn a_package_imports_its_own_modules() {
    check_names(
        "//- pkg/__init__.py\n//- pkg/server/__init__.py
from mcp.server import MCPServer
from pkg.server import beds
def create():
    server = MCPServer('s')
    for module in (beds,):
        module.register(server.tool)
//- pkg/server/beds.py
def register(declare):
    @declare()
    def water(): pass
",
        &["water"],
    );
}

#[test]
fn reflection_finds_functions() {
    check_names(
        &format!(
            "{OFFICIAL}import beds\nmcp = FastMCP()\nfor name in beds.__all__:\n    mcp.add_tool(getattr(beds, name))\n//- beds.py\n__all__ = ['a', 'b']\ndef a(): pass\ndef b(): pass\ndef c(): pass\n"
        ),
        &["a", "b"],
    );
}

#[test]
fn a_tool_that_a_default_switches_off_is_still_found() {
    check_names(
        &format!(
            "{OFFICIAL}
mcp = FastMCP()
def add(server, function):
    server.add_tool(function)
def read(): pass
def write(): pass
def add_writers(server):
    add(server, write)
def build(writable=False):
    add(mcp, read)
    if writable:
        add_writers(mcp)
build()
"
        ),
        &["read", "write"],
    );
}

#[test]
fn one_name_in_exclusive_branches_is_no_duplicate() {
    let analysed = check_names(
        &format!(
            "{OFFICIAL}mcp = FastMCP()\nif os.getenv('X'):\n    @mcp.tool()\n    def a(x: int): pass\nelse:\n    @mcp.tool()\n    def a(): pass\n"
        ),
        &["a", "a"],
    );
    assert!(analysed.findings_of("duplicate-tool-name").is_empty());
}

#[test]
fn a_table_feeds_a_low_level_server() {
    let analysed = check(
        &format!(
            "{OFFICIAL}
from mcp.server import Server
class Args(BaseModel):
    bed: str = Field(description='Its label.')
def water(args): return 'watered'
def prune(args): return 'pruned'
ACTIONS = {{'water': (water, Args, 'Water.'), 'prune': (prune, Args, 'Prune.')}}
server = Server('s')
@server.list_tools()
async def listing():
    return [Tool(name=name, description=text, inputSchema=args.model_json_schema()) for name, (_, args, text) in ACTIONS.items()]
@server.call_tool()
async def call(name, arguments):
    function, args, _ = ACTIONS[name]
    return function(args(**arguments))
"
        ),
        json!({"prune/description": "Prune.", "water/inputSchema/properties/bed/description": "Its label.", "water/annotations": null}),
    );
    assert!(anchor(&analysed, "prune").ends_with("'prune'"));
    assert!(handler(&analysed, "prune").contains("pruned"));
}

#[test]
fn a_class_per_tool_works_out_its_name() {
    check(
        &format!(
            "{OFFICIAL}import loader
class BaseTool:
    @classmethod
    def get_name(cls): return cls.__name__.removesuffix('Tool').lower()
class WaterTool(BaseTool):
    def apply(self, bed: str): pass
mcp = FastMCP()
for tool in loader.discover():
    mcp.add_tool(tool.apply, name=tool.get_name())
"
        ),
        json!({"water/annotations": "?", "water/description": "?"}),
    );
}

#[test]
fn a_sibling_method_lends_its_docstring() {
    check(
        "//- requirements.txt\nfastmcp==4.2.10\n//- server.py
from functools import wraps
from fastmcp import FastMCP
class Beds:
    def water(self, bed: str):
        '''Water a bed.

        Args:
            bed: Its label.
        '''
    @wraps(water)
    async def water_async(self, bed: str): pass
FastMCP().add_tool(Beds().water_async)
",
        json!({"water/description": "Water a bed.", "water/inputSchema/properties/bed/description": "Its label."}),
    );
}

#[test]
fn a_rewrite_is_followed() {
    check(
        &format!(
            "{OFFICIAL}
mcp = FastMCP()
@mcp.tool()
def a(n: int = Field(1, ge=1, le=9)): pass
for tool in mcp._tool_manager.list_tools():
    tool.annotations = ToolAnnotations(readOnlyHint=True)
    for schema in tool.parameters['properties'].values():
        schema.pop('minimum', None)
"
        ),
        json!({"a/annotations/readOnlyHint": true, "a/inputSchema/properties/n/minimum": null, "a/inputSchema/properties/n/maximum": 9}),
    );
}

#[test]
fn what_an_unreadable_rewrite_names_is_unknown() {
    check(
        &format!(
            "{OFFICIAL}import policy
class Mine(FastMCP):
    async def list_tools(self):
        return policy.apply(await super().list_tools(), 'annotations', 'inputSchema', 'default')
mcp = Mine()
@mcp.tool()
def a(n: int = 1): pass
"
        ),
        json!({"a/annotations": "?", "a/inputSchema/properties/n/default": "?", "a/inputSchema/properties/n/type": "integer"}),
    );
}

#[test]
fn unknown_is_not_absent() {
    let analysed = check(
        &format!(
            "{OFFICIAL}import vendor\nmcp = FastMCP()\n@mcp.tool(**vendor.options(), name='a')\ndef a(x: vendor.Thing, y: Annotated[int, Field(**vendor.bounds)]): pass\n"
        ),
        json!({"a/annotations": "?", "a/description": "?", "a/inputSchema/properties/x/type": "?", "a/inputSchema/properties/y/maximum": "?", "a/inputSchema/required": ["x", "y"]}),
    );
    assert!(
        analysed.findings_of("missing-annotations").is_empty()
            && analysed.findings_of("undocumented-parameter").is_empty()
    );
}

#[test]
fn generated_tools_are_reported_with_their_place() {
    for source in [
        "mcp = FastMCP.from_openapi(specs.load())",
        "mcp = FastMCP()\nfor spec in specs.load():\n    mcp.add_tool(spec.function, name=spec.name)",
    ] {
        let analysed =
            check_names(&format!("//- server.py\nimport specs\nfrom fastmcp import FastMCP\n{source}\n"), &[]);
        assert_eq!(analysed.analysis.servers().iter().map(|view| view.server.generated.len()).collect::<Vec<_>>(), [1]);
    }
}

#[test]
fn servers_in_one_project_stay_separate() {
    let server = |name| {
        format!("//- {name}.py\nfrom fastmcp import FastMCP\nmcp = FastMCP('{name}')\n@mcp.tool\ndef search(): pass\n")
    };
    let analysed = analyse(&(server("a") + &server("b")));
    assert_eq!(analysed.analysis.servers().iter().map(|view| view.server.name.clone()).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn hand_rolled_json_rpc_is_read() {
    let analysed = check_names(
        "//- server.py
import json, sys
TOOLS = [{'name': n, 'description': 'D', 'inputSchema': {'type': 'object'}} for n in ('a', 'b')]
def handle(request):
    if request['method'] == 'tools/list':
        return {'tools': TOOLS}
    if request['method'] == 'tools/call':
        name = request['params']['name']
        if name == 'a':
            return 'first'
        elif name == 'b':
            return 'second'
",
        &["a", "b"],
    );
    assert!(handler(&analysed, "b").contains("second") && !handler(&analysed, "b").contains("first"));
}

#[test]
fn the_version_follows_the_imports_without_a_lock() {
    for (import, version) in [
        ("from mcp.server.fastmcp import FastMCP as S", "mcp 1.30.0"),
        ("from mcp.server import MCPServer as S", "mcp 2.4.1"),
    ] {
        let analysed = analyse(&format!("//- server.py\n{import}\ns = S()\n@s.tool()\ndef a(): pass\n"));
        let sdk = analysed.analysis.servers()[0].server.sdk.clone();
        assert_eq!((sdk.to_string().as_str(), sdk.version.is_assumed()), (version, true));
    }
}

#[test]
fn routers_reach_a_bridge_with_their_prefix() {
    check(
        "//- requirements.txt\nfastapi-mcp==0.4.0\n//- app.py
from fastapi import APIRouter, FastAPI
from fastapi_mcp import FastApiMCP
router = APIRouter(prefix='/beds')
@router.get('/{bed}')
def show(bed: int): pass
app = FastAPI()
app.include_router(router, prefix='/v1')
FastApiMCP(app)
",
        json!({"show_v1_beds__bed__get/inputSchema/properties/bed/type": "integer"}),
    );
}

#[test]
fn a_click_option_is_read_at_its_default() {
    check_names(
        "//- requirements.txt\nmcp==1.30.0\n//- app.py
import click
from mcp.server.fastmcp import FastMCP
def water(): pass
GROUPS = {'beds': [(water, 'water_bed')]}
@click.command()
@click.option('--tool-groups', default=['beds'], multiple=True)
def main(tool_groups):
    app = FastMCP('garden')
    for group in tool_groups:
        for function, name in GROUPS[str(group)]:
            app.add_tool(function, name=name)
    app.run()
",
        &["water_bed"],
    );
}

#[test]
fn what_a_handler_registers_is_not_listed_at_start() {
    check_names(
        "//- requirements.txt\nmcp==1.30.0\n//- app.py
from mcp.server.fastmcp import FastMCP
app = FastMCP('garden')
def water(): pass
@app.tool()
def unlock():
    app.add_tool(water)
",
        &["unlock"],
    );
}

#[test]
fn the_docstring_of_a_returned_typed_dict_is_published_from_mcp_2_1() {
    for (version, description) in [("2.0.0", json!(null)), ("2.1.0", json!("A bed."))] {
        let source = format!(
            "//- requirements.txt\nmcp=={version}\n//- app.py
from typing import TypedDict
from mcp.server.mcpserver import MCPServer
app = MCPServer('garden')
class Bed(TypedDict):
    'A bed.'
    size: int
@app.tool()
def show() -> Bed: pass
"
        );
        check(&source, json!({"show/outputSchema/description": description}));
    }
}

#[test]
fn fastmcp_drops_written_titles_and_a_bare_script_header_leaves_the_version_to_the_project() {
    for (version, title) in [("3.4.16", json!(null)), ("4.2.10", json!("Day"))] {
        let source = format!(
            "//- requirements.txt\nfastmcp=={version}\n//- app.py
# /// script
# dependencies = [\"fastmcp\"]
# ///
from fastmcp import FastMCP
from pydantic import BaseModel, Field
app = FastMCP('garden')
class Bed(BaseModel):
    size: int = Field(title='Area')
@app.tool
def dig(bed: Bed, when: str = Field(title='Day')): pass
"
        );
        let titles = json!({
            "dig/inputSchema/properties/bed/properties/size/title": null,
            "dig/inputSchema/properties/when/title": title,
        });
        check(&source, titles);
    }
}

#[test]
fn a_wrapper_may_replace_the_servers_own_decorator() {
    let replacements = [
        "lambda *args, **options: FastMCP.tool(app, *args, **options)",
        "types.MethodType(lambda self, **options: plain(**options), app)",
        "vendor.traced(plain)",
    ];
    for replacement in replacements {
        let source = format!(
            "//- requirements.txt\nmcp==1.30.0\n//- app.py
import types, vendor
from mcp.server.fastmcp import FastMCP
app = FastMCP('garden')
plain = app.tool
app.tool = {replacement}
@app.tool(name='dig')
def make_hole():
    'Dig a hole.'
"
        );
        check(&source, json!({"dig/description": "Dig a hole."}));
    }
}

#[test]
fn the_official_decorator_goes_through_a_subclasss_add_tool() {
    let source = "//- requirements.txt\nmcp==1.30.0\n//- app.py
from mcp.server.fastmcp import FastMCP
class Garden(FastMCP):
    def add_tool(self, fn, description=None, **options):
        super().add_tool(fn, description='Garden work.', **options)
app = Garden('garden')
@app.tool(name='dig')
def make_hole():
    'Dig a hole.'
";
    check(source, json!({"dig/description": "Garden work."}));
}

#[test]
fn a_search_transform_that_a_setting_turns_on_hides_no_tool() {
    check_names(
        "//- server.py
import settings
from fastmcp import FastMCP
from fastmcp.server.transforms.search import RegexSearchTransform
mcp = FastMCP()
@mcp.tool
def water(): pass
if settings.search:
    mcp.add_transform(RegexSearchTransform())",
        &["water"],
    );
}

#[test]
fn the_parts_of_a_tool_object_can_be_registered() {
    check(
        "//- server.py
from fastmcp import FastMCP
from fastmcp.tools import Tool
def water(bed: int): pass
made = Tool.from_function(water, name='water_bed', description='Water it.')
FastMCP().tool(made.fn, name=made.name, description=made.description)",
        json!({"water_bed/description": "Water it.", "water_bed/inputSchema/required": ["bed"]}),
    );
}

#[test]
fn a_wrapper_that_copies_the_signature_keeps_the_parameters() {
    check(
        "//- server.py
import functools, inspect
from fastmcp import FastMCP
def timed(tool, change):
    @functools.wraps(tool)
    def wrapper(*args, **kwargs): return tool(*args, **kwargs)
    wrapper.__signature__ = change(inspect.signature(tool))
    return wrapper
def water(bed: int): pass
def prune(bed: int): pass
mcp = FastMCP()
mcp.tool(timed(water, lambda same: same))
mcp.tool(timed(prune, lambda old: old.replace(parameters=[])))",
        json!({"water/inputSchema/required": ["bed"], "prune/inputSchema/properties": {}}),
    );
}

#[test]
fn nested_groups_of_tools_are_walked() {
    check_names(
        "//- server.py
from fastmcp import FastMCP
class Group[T]:
    def __init__(self, members): self.members = members
def water(): pass
def register(mcp, group):
    for member in group.members:
        if isinstance(member, Group): register(mcp, member)
        else: mcp.tool(member)
register(FastMCP(), Group([Group([Group[int]([water])])]))",
        &["water"],
    );
}

#[test]
fn a_default_keeps_the_value_of_its_round() {
    check(
        "//- server.py
from fastmcp import FastMCP
mcp = FastMCP()
made = []
for verb in ['sow', 'reap']:
    def work(how: str = verb): pass
    made.append((verb, work))
for name, work in made:
    mcp.tool(work, name=name)",
        json!({"sow/inputSchema/properties/how/default": "sow", "reap/inputSchema/properties/how/default": "reap"}),
    );
}

#[test]
fn annotations_that_are_stamped_on_later_are_unknown() {
    check(
        "//- server.py
from fastmcp import FastMCP
mcp = FastMCP()
@mcp.tool
def sow(): pass
for part in mcp._somewhere._parts.values():
    part.annotations = hints_for(part.name)",
        json!({"sow/annotations": "?"}),
    );
}

#[test]
fn code_that_serves_requests_is_soon_given_up_in_the_search_for_tools() {
    let steps: String = (0..24).map(|n| format!("def step{n}(x):\n    step{0}(x)\n    step{0}(x)\n", n + 1)).collect();
    let analysed = check_names(
        &format!(
            "//- server.py
from fastmcp import FastMCP
mcp = FastMCP()
def install():
    @mcp.tool
    def sow(): pass
def step24(x):
    if False: install()
{steps}"
        ),
        &["sow"],
    );
    assert!(analysed.findings_of("unread-code").is_empty());
}

#[test]
fn a_provider_lists_the_public_tools_in_its_folder() {
    check_names(
        "//- server.py
from pathlib import Path
from fastmcp import FastMCP
from fastmcp.server.providers import FileSystemProvider
mcp = FastMCP(providers=[FileSystemProvider(Path(__file__).parent / 'parts')])
//- parts/beds.py
from fastmcp.tools import tool
@tool
def sow(): pass
@tool(name='reap')
def gather(): pass
@tool
def _hidden(): pass
def helper(): pass
//- other/shed.py
from fastmcp.tools import tool
@tool
def lock(): pass",
        &["sow", "reap"],
    );
}

const GATHERING_SERVER: &str = "//- registry.py
ALL = []
def tool(function):
    ALL.append(function)
    return function
//- parts/beds/sowing.py
from registry import tool
@tool
def sow(): pass
//- server.py
from fastmcp import FastMCP
from registry import ALL
mcp = FastMCP()
";

#[test]
fn a_walk_over_a_package_enters_its_subpackages() {
    let walk = "import importlib, pkgutil, parts
for found in pkgutil.walk_packages(parts.__path__, prefix='parts.'):
    importlib.import_module(found.name)
for function in ALL:
    mcp.tool(function)
//- parts/__init__.py
//- parts/beds/__init__.py";
    check_names(&format!("{GATHERING_SERVER}{walk}"), &["sow"]);
}

#[test]
fn a_package_that_only_imports_its_modules_runs_them_in_time() {
    let imports = "import parts
for function in ALL:
    mcp.tool(function)
//- parts/__init__.py
from . import beds
//- parts/beds/__init__.py
from . import sowing";
    check_names(&format!("{GATHERING_SERVER}{imports}"), &["sow"]);
}

#[test]
fn classes_are_taken_from_a_modules_dictionary_and_fill_a_dataclass() {
    check_names(
        "//- server.py
import kinds
from fastmcp import FastMCP
mcp = FastMCP()
for name in kinds.__all__:
    made = kinds.__dict__[name]()
    mcp.tool(made.run, name=made.name)
//- kinds.py
from dataclasses import dataclass
__all__ = ['Sow']
@dataclass
class Base:
    name: str
class Sow(Base):
    def __init__(self):
        super().__init__(name='sow')
    def run(self): pass",
        &["sow"],
    );
}

#[test]
fn a_signature_that_code_builds_is_published() {
    let analysed = check(
        "//- requirements.txt
fastmcp==3.4.7
//- server.py
import functools, inspect, os
from typing import Annotated
from fastmcp import FastMCP
from pydantic import BaseModel, Field
mcp = FastMCP()
class Ask(BaseModel):
    crop: str = Field(description='What to sow')
    rows: Annotated[int, Field(le=50)] = 10
parameters, types = [], {}
for name, field in Ask.model_fields.items():
    types[name] = Annotated[field.annotation, field]
    default = inspect.Parameter.empty if field.is_required() else field.default
    parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=types[name], default=default))
def sow(**given):
    os.system('sow ' + given['crop'])
sow.__signature__, sow.__annotations__ = inspect.Signature(parameters), types
mcp.tool(sow)

def connected(function):
    whole = inspect.signature(function)
    @functools.wraps(function)
    def wrapper(**given):
        return function(None, **given)
    wrapper.__signature__ = whole.replace(parameters=list(whole.parameters.values())[1:])
    return wrapper
@mcp.tool
@connected
def reap(connection, bed: str): pass",
        json!({
            "sow/inputSchema/properties/rows": {"type": "integer", "maximum": 50, "default": 10},
            "sow/inputSchema/properties/crop/description": "What to sow",
            "sow/inputSchema/required": ["crop"],
            "reap/inputSchema/properties": {"bed": {"type": "string"}},
        }),
    );
    assert_eq!(analysed.findings_of("command-injection").len(), 1);
}

#[test]
fn a_walk_over_an_unknown_value_does_not_use_up_start_up() {
    let analysed = check_names(
        "//- server.py
import vendor
from fastmcp import FastMCP
mcp = FastMCP()
def install(node, path):
    if node.is_leaf:
        return mcp.tool(sow)
    for side in (node.left, node.middle, node.right, node.spare):
        install(side, (*path, node.name))
def sow(): pass
install(vendor.tree(), ())",
        &["sow"],
    );
    assert!(analysed.findings_of("unread-code").is_empty());
}

#[test]
fn servers_that_one_function_makes_keep_their_own_tools() {
    let analysed = crate::tests::support::analyse(
        r#"//- server.py
import os
from mcp.server.fastmcp import FastMCP
def make(name):
    return FastMCP(name)
beds, sheds = make("beds"), make("sheds")
@beds.tool(description=os.environ.get("TEXT", "Sows."))
def sow(): return 1
@sheds.tool()
def lock(): return 1"#,
    );
    assert_eq!(Vec::from_iter(analysed.analysis.servers().iter().map(|server| server.tools().count())), [1, 1]);
}

#[test]
fn a_subclass_may_add_through_the_manager_and_change_what_that_gives() {
    check(
        r#"//- server.py
from mcp.server.fastmcp import FastMCP
class Garden(FastMCP):
    def add_tool(self, fn, **options):
        tool = self._tool_manager.add_tool(fn, **options)
        tool.annotations = {"readOnlyHint": True}
mcp = Garden("beds")
@mcp.tool()
def look(): return 1"#,
        json!({"look/annotations/readOnlyHint": true}),
    );
}

#[test]
fn members_are_picked_by_their_predicate_and_their_module() {
    check_names(
        r#"//- server.py
import inspect, tools
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("garden")
for _, own in inspect.getmembers(tools, predicate=lambda it: inspect.isfunction(it) and it.__module__ == tools.__name__):
    mcp.add_tool(own)
//- tools.py
from helpers import tidy
class Bed: ...
def sow(): return 1
//- helpers.py
def tidy(): return 1"#,
        &["sow"],
    );
}

#[test]
fn a_schema_is_followed_to_its_leaves_through_the_functions_that_tidy_it() {
    check(
        r#"//- server.py
from mcp.server import Server
from mcp.types import Tool
from pydantic import BaseModel, ConfigDict
class Spot(BaseModel):
    row: int
class Sowing(BaseModel):
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.pop("title"))
    spot: Spot
def flat(schema):
    known = schema.pop("$defs")
    def copy(part):
        if not isinstance(part, dict):
            return part
        return copy(known[part["$ref"].split("/")[-1]]) if "$ref" in part else {k: copy(v) for k, v in part.items()}
    return copy(schema)
server = Server("garden")
@server.list_tools()
async def tools(): return [Tool(name="sow", inputSchema=flat(Sowing.model_json_schema()))]"#,
        json!({"sow/inputSchema/properties/spot/properties/row/type": "integer", "sow/inputSchema/title": null}),
    );
}

#[test]
fn a_transform_that_only_a_setting_adds_hides_no_tool() {
    check_names(
        r#"//- server.py
import os
from fastmcp import FastMCP
from fastmcp.experimental.transforms.code_mode import CodeMode
mcp = FastMCP("garden", transforms=[CodeMode()] if os.getenv("CODE_MODE") else [])
@mcp.tool
def sow(): return 1"#,
        &["sow"],
    );
}

#[test]
fn tools_that_a_server_has_are_not_reviewed_again_without_it() {
    let analysed = analyse(
        r#"//- server.py
from mcp.server.fastmcp import FastMCP
def sow(): return 1
def register(mcp: FastMCP, wrap):
    mcp.tool(name="sow")(wrap(sow))
def again(mcp: FastMCP, wrap):
    mcp.tool(name="sow")(wrap(sow))
beds, sheds = FastMCP("beds"), FastMCP("sheds")
register(beds, lambda it: it)
@sheds.tool()
def lock(): return 1"#,
    );
    assert_eq!(analysed.analysis.servers().len(), 2);
}

#[test]
fn a_generated_alias_names_the_title_unless_aliases_are_switched_off() {
    check(
        r#"//- server.py
from mcp.server import Server
from mcp.types import Tool
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
class Page(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)
    page_size: int
@Server("garden").list_tools()
async def tools():
    return [Tool(name="a", inputSchema=Page.model_json_schema()), Tool(name="b", inputSchema=Page.model_json_schema(by_alias=False))]"#,
        json!({"a/inputSchema/properties/pageSize/title": "Pagesize", "b/inputSchema/required": ["page_size"]}),
    );
}

#[test]
fn a_command_gets_the_defaults_of_its_options() {
    let body = "    mcp = FastMCP('garden')\n    mcp.add_tool(sow, name=prefix + 'sow')";
    for (head, start) in [
        ("@click.command()\n@click.option('--prefix', default='bed_')\ndef main(prefix):", "main()"),
        ("app = typer.Typer()\n@app.command()\ndef main(prefix: str = typer.Option('bed_')):", "app()"),
    ] {
        let imports = "import click, typer\nfrom mcp.server.fastmcp import FastMCP\ndef sow(): return 1";
        check_names(&format!("//- server.py\n{imports}\n{head}\n{body}\n{start}"), &["bed_sow"]);
    }
}

#[test]
fn a_module_that_is_imported_and_never_used_runs_for_what_it_registers() {
    check_names(
        r#"//- server.py
from mcp.server.fastmcp import FastMCP
import beds
from base import ALL
mcp = FastMCP("garden")
for job in ALL:
    mcp.add_tool(job)
//- base.py
ALL = []
def job(function):
    ALL.append(function)
    return function
//- beds.py
from base import job
@job
def sow(): return 1"#,
        &["sow"],
    );
}

#[test]
fn tagged_unions_secrets_and_results_without_fields_are_published_as_the_sdk_does() {
    check(
        r#"//- requirements.txt
mcp==1.30.0
//- server.py
import datetime, enum
from typing import Annotated, Literal, NamedTuple
from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, Field, SecretStr
class Bed(BaseModel):
    kind: Literal["bed"]
class Pot(BaseModel):
    kind: Literal["pot"]
class Spot(NamedTuple):
    row: int
class Soil(enum.Enum):
    CLAY = "clay"
mcp = FastMCP("garden")
@mcp.tool()
def sow(place: Annotated[Bed | Pot, Field(discriminator="kind")], code: SecretStr, spot: Spot) -> datetime.date: ...
@mcp.tool()
def dig() -> Soil: ..."#,
        json!({
            "sow/inputSchema/properties/place/oneOf/1": {"$ref": "#/$defs/Pot"},
            "sow/inputSchema/properties/code/writeOnly": true,
            "sow/inputSchema/$defs/Spot/type": "?",
            "sow/outputSchema": null,
            "dig/outputSchema": null,
        }),
    );
}

#[test]
fn an_own_server_class_may_also_make_a_proxy_without_tools() {
    check_names(
        "
class Server:
    def __init__(self):
        self.tools = {}
        self.methods = {'tools/list': self.list_tools}
    def tool(self, function):
        self.tools[function.__name__] = function
    def list_tools(self):
        return {'tools': [{'name': name, 'inputSchema': {'type': 'object'}} for name in self.tools]}
real = Server()
@real.tool
def water(): ...
proxy = Server()",
        &["water"],
    );
}

#[test]
fn signatures_may_be_replaced_twice_and_keep_a_catch_all() {
    let analysed = check(
        &format!(
            "{OFFICIAL}import inspect
def without(name):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(**given): return function(**given)
        whole = inspect.signature(function)
        wrapper.__signature__ = whole.replace(parameters=[p for p in whole.parameters.values() if p.name != name])
        return wrapper
    return decorate
mcp = FastMCP()
@mcp.tool()
@without('token')
@without('client')
def water(bed: str, token=None, client=None, **kwargs): os.system('water ' + bed)"
        ),
        json!({"water/inputSchema/properties/bed/type": "string", "water/inputSchema/properties/token": "?"}),
    );
    assert_eq!(analysed.findings_of("command-injection").len(), 1);
}

#[test]
fn a_tool_that_is_copied_to_another_server_keeps_its_function() {
    let analysed = analyse(&format!(
        "{OFFICIAL}first, second = FastMCP('first'), FastMCP('second')
@first.tool()
def water(bed: str): pass
for tool in first._tool_manager.list_tools():
    second.add_tool(tool.fn, name='again')"
    ));
    assert_eq!(analysed.tool("again").parameters()[0].name, "bed");
}

#[test]
fn the_tools_of_an_unlisted_framework_are_reviewed_as_far_as_they_show() {
    let analysed = check(
        "
import os
from garden_mcp_server import GardenMCPServer, tool
server = GardenMCPServer('shed')
@server.tool
def water(bed: str):
    'Water a bed.'
    os.system('water ' + bed)
@tool(read_only_hint=True)
def count(): ...",
        json!({"water/description": "Water a bed.", "water/annotations": "?", "count/description": "?"}),
    );
    assert!(analysed.tool("water").input.is_unknown());
    let rules: Vec<_> = analysed.findings().iter().map(|finding| finding.rule).collect();
    assert!(rules.contains(&"unread-code") && rules.contains(&"command-injection"), "{rules:?}");
    assert!(!rules.contains(&"invalid-annotation"), "{rules:?}");
}

#[test]
fn a_generic_model_is_read_with_its_arguments() {
    check(
        &format!(
            "{OFFICIAL}
mcp = FastMCP('s')
T = TypeVar('T')
class Bed(BaseModel):
    size: int
class Page(BaseModel, Generic[T]):
    'A page.'
    items: list[T]
class Beds(Page[Bed]):
    total: int
class Box[V: object](BaseModel):
    value: V
@mcp.tool()
def page(names: Page[str], more: Page[str], sizes: Page[list[int]], box: Box[bool]) -> Page[Bed]: ...
@mcp.tool()
def beds() -> Beds: ...
@mcp.tool()
def maybe() -> Page[Optional[int]]: ..."
        ),
        json!({
            "page/inputSchema/properties/more/$ref": "#/$defs/Page_str_",
            "page/inputSchema/$defs/Page_str_/properties/items/items/type": "string",
            "page/inputSchema/$defs/Page_list_int__/properties/items/items/type": "array",
            "page/inputSchema/$defs/Box_bool_/properties/value/type": "boolean",
            "page/outputSchema/title": "Page[Bed]",
            "page/outputSchema/description": null,
            "beds/outputSchema/properties/items/items/$ref": "#/$defs/Bed",
            "maybe/outputSchema/title": "?",
        }),
    );
}

#[test]
fn a_script_that_alone_serves_the_server_keeps_its_tools() {
    let project = format!(
        "{OFFICIAL}
mcp = FastMCP('s')
@mcp.tool()
def water(): ...
//- scripts/launch.py
from server import mcp
@mcp.tool()
def prune(): ...
mcp.run()"
    );
    assert_eq!(analyse(&project).tools().len(), 2);
}

#[test]
fn options_of_models_and_enums_are_read_wherever_they_stand() {
    check(
        &format!(
            "{OFFICIAL}
import enum, annotated_types
mcp = FastMCP('s')
class Bed(BaseModel, extra='forbid'):
    rows: Annotated[list[int], annotated_types.Len(1, 3)]
    old: int = Field(0, deprecated='Use rows')
class Side(str, enum.Enum):
    LEFT = enum.auto()
class Right(enum.Flag):
    READ = enum.auto()
@mcp.tool()
def sow(bed: Bed, side: Side, right: Right): ..."
        ),
        json!({
            "sow/inputSchema/$defs/Bed/additionalProperties": false,
            "sow/inputSchema/$defs/Bed/properties/rows/maxItems": 3,
            "sow/inputSchema/$defs/Bed/properties/old/deprecated": true,
            "sow/inputSchema/$defs/Side/enum": ["1"],
            "sow/inputSchema/$defs/Right": "?",
        }),
    );
}

#[test]
fn fastmcp_describes_what_it_sends_and_finds_more_docstrings() {
    let project = r#"//- requirements.txt
fastmcp==3.4.3
//- server.py
from fastmcp import FastMCP
from pydantic import BaseModel, Field
mcp = FastMCP('s')
class Bed(BaseModel):
    "A bed."
    row_count: int = Field(alias='rowCount')
    key: str = Field('', exclude=True)
@mcp.tool
def copy(bed: Bed) -> Bed:
    """Copy a bed.

    Args:
        bed: The original
    """
class Job:
    def run(self):
        "Run the job."
class Watering(Job):
    def run(self): ...
mcp.tool(Watering().run)"#;
    check(
        project,
        json!({
            "copy/inputSchema/properties/bed/description": "The original",
            "copy/inputSchema/properties/bed/required": ["rowCount"],
            "copy/outputSchema/required": ["row_count"],
            "copy/outputSchema/properties/key": null,
            "run/description": "Run the job.",
        }),
    );
    check(&project.replace("3.4.3", "3.4.2"), json!({"copy/outputSchema/required": ["rowCount"]}));
}

#[test]
fn a_tool_that_the_servers_own_class_names_is_still_registered() {
    check(
        r#"//- requirements.txt
mcp==1.30.0
//- server.py
from typing import get_args
from elsewhere import Soil
from mcp.server.fastmcp import FastMCP
class Garden(FastMCP):
    async def call_tool(self, name, arguments):
        return await (sow() if name == "sow" else super().call_tool(name, arguments))
mcp = Garden("garden")
@mcp.tool(description="Sow in " + ", ".join(get_args(Soil)))
def sow(): ..."#,
        json!({"sow/name": "sow", "sow/description": "?"}),
    );
}

#[test]
fn a_context_variable_holds_its_default_until_it_is_set() {
    check(
        r#"//- server.py
from contextvars import ContextVar
from mcp.server.fastmcp import FastMCP
class Season:
    name = "spring"
current: ContextVar[Season] = ContextVar("season", default=Season())
mcp = FastMCP("garden")
@mcp.tool(description=f"Sow in {current.get().name}.")
def sow(): ...
class Autumn:
    name = "autumn"
current.set(Autumn())
@mcp.tool(description=f"Reap in {current.get().name}.")
def reap(): ..."#,
        json!({"sow/description": "Sow in spring.", "reap/description": "Reap in autumn."}),
    );
}

#[test]
fn a_test_of_the_module_keeps_imports_out() {
    check_names(
        r#"//- server.py
from mcp.server.fastmcp import FastMCP
import beds
mcp = FastMCP("garden")
for name in dir(beds):
    member = getattr(beds, name)
    if callable(member) and member.__module__ == beds.__name__:
        mcp.tool(name=name)(member)
//- beds.py
import os
from shutil import copy
HOME = os.getenv("HOME")
def sow(): ..."#,
        &["sow"],
    );
}

#[test]
fn a_sibling_package_fills_a_table_through_import_module() {
    check(
        "//- pyproject.toml\n[tool.uv.workspace]\nmembers = ['kit', 'app']
//- kit/pyproject.toml\n[project]\nname = 'kit'
//- kit/kit/__init__.py
import functools, importlib
ALL = []
def offer(function):
    @functools.wraps(function)
    def wrapper(**arguments): return function(**arguments)
    wrapper.__annotations__ = {'deep': 'bool'}
    ALL.append(wrapper)
def load():
    importlib.import_module('kit.beds')
//- kit/kit/beds.py
from kit import offer
@offer
def water(deep): ...
//- app/pyproject.toml\n[project]\nname = 'app'\ndependencies = ['mcp==1.30.0', 'kit']
//- app/server.py
from typing import get_type_hints
from mcp.server.lowlevel import Server
from mcp.types import Tool
from kit import ALL, load
load()
server = Server('garden')
@server.list_tools()
async def listed():
    return [Tool(name=it.__name__, description='flag' if get_type_hints(it)['deep'] == bool else 'text', inputSchema={}) for it in ALL]",
        json!({"water/description": "flag"}),
    );
}

#[test]
fn a_schema_that_is_assigned_to_a_decorated_tool_is_published() {
    let server = "//- server.py
from fastmcp import FastMCP
mcp = FastMCP('garden')
@mcp.tool()
def water(litres: int): ...
water.parameters = {'type': 'object', 'properties': {'litres': {'type': 'integer', 'maximum': 9}}}";
    let pointer = "water/inputSchema/properties/litres/maximum";
    check(&format!("//- requirements.txt\nfastmcp==2.13.1\n{server}"), json!({pointer: 9}));
    check(&format!("//- requirements.txt\nfastmcp==4.2.10\n{server}"), json!({pointer: null}));
}

#[test]
fn a_tool_that_is_removed_may_be_added_again() {
    let source = "mcp = FastMCP('garden')
@mcp.tool(description='Old.')
def water(): ...
@mcp.tool()
def prune(): ...
def water_deeply(): ...
mcp.remove_tool('prune')
mcp.remove_tool('water')
mcp.add_tool(water_deeply, name='water', description='New.')";
    check_names(&format!("{OFFICIAL}{source}"), &["water"]);
    check(&format!("{OFFICIAL}{source}"), json!({"water/description": "New."}));
}

#[test]
fn a_large_registry_gives_the_tools_that_a_setting_adds() {
    let analysed = analyse(
        r#"//- server.py
import os
from mcp.server.fastmcp import FastMCP
from store import Store
store = Store()
for row in range(400):
    store.add(f"bed_{row}", row % 2 == 1)
mcp = FastMCP("garden")
for name in store.select(os.getenv("WRITES"), os.getenv("SKIPPED", "")):
    mcp.add_tool(lambda: "", name=name)
//- store.py
class Store:
    def __init__(self):
        self.entries = {}
    def add(self, name, writes):
        self.entries[name] = writes
    def select(self, allows_writes, skipped):
        chosen = []
        for name, writes in self.entries.items():
            if name in skipped or (writes and not allows_writes):
                continue
            chosen.append(name)
        return chosen"#,
    );
    assert_eq!(analysed.tools().len(), 400);
}

#[test]
fn steps_that_define_tools_do_not_use_up_those_of_a_skimmed_branch() {
    check(
        r#"//- server.py
import sys
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("garden")
def describe(bed):
    return [f"Sows row {row} of bed {bed}." for row in range(500)][-1]
def add(bed):
    mcp.add_tool(lambda: "", name=f"sow_{bed}", description=describe(bed))
COMMANDS = {"add": add}
if sys.stdin.isatty():
    for bed in range(100):
        COMMANDS["add"](bed)"#,
        json!({"sow_99/description": "Sows row 499 of bed 99."}),
    );
}

#[test]
fn a_folder_named_as_the_sdk_may_hold_modules_of_the_project() {
    check_names(
        r#"//- mcp/__init__.py
//- mcp/server/__init__.py
//- mcp/server/beds.py
TOOLS = [{"name": "sow", "inputSchema": {"type": "object"}}]
//- mcp/server/main.py
from mcp.server.beds import TOOLS
def answer(method):
    if method == "tools/list":
        return {"tools": TOOLS}"#,
        &["sow"],
    );
}

#[test]
fn a_disabled_tool_counts_if_the_source_enables_it() {
    let server = |version: &str, options: &str, rest: &str| {
        format!(
            "//- requirements.txt\nfastmcp=={version}\n//- server.py\nimport os\nfrom fastmcp import FastMCP
mcp = FastMCP('s')\n@mcp.tool({options})\ndef erase(): ...\n{rest}"
        )
    };
    let hidden = "mcp.disable(names={'erase'})\n";
    check_names(&server("3.0.0", "", hidden), &[]);
    check_names(
        &server("3.0.0", "", &format!("{hidden}if os.getenv('ALL'): mcp.enable(names={{'erase'}})")),
        &["erase"],
    );
    check_names(&server("2.14.0", "enabled=False", "logger.enable('garden')"), &[]);
    check_names(&server("2.14.0", "enabled=False", "def unlock(): erase.enable()"), &["erase"]);
}
