//! Where and how a tool was written: what findings point at and fixes edit.

use smol_str::SmolStr;

use super::Convention;
use crate::base::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin {
    /// The syntax that fixes edit. Everything else goes by `convention`.
    pub form: ToolForm,
    pub convention: Convention,
    /// The short range that findings about the whole tool underline: the function's name for a
    /// decorator or attribute, else the name in the author's own call, record or class.
    pub anchor: Span,
    /// The author's whole definition: the decorated function, call, record, struct or class.
    pub definition: Span,
    /// The Python or Rust function whose signature gives the schemas.
    pub signature: Option<Span>,
    /// The name of that function, or of the struct or class, when the published name comes from it
    /// or replaces it.
    pub declared_name: Option<SmolStr>,
    /// The docstring, doc comment or JSDoc of the handler, whether or not the SDK publishes it.
    pub doc: Option<(String, Span)>,
    /// Whether a decorator that was not read stands between the SDK and that function.
    pub has_foreign_wrapper: bool,
    pub wiring: Wiring,
    pub occasion: Occasion,
    /// The call or record that the SDK reads. Many tools may share it.
    pub registration: Span,
    /// Whether the definition has a description, as another server of the project shows, that this one is not given.
    pub loses_description: bool,
    /// The parameters that are published only under some settings.
    pub parameters_of_settings: Vec<String>,
    /// Where each option that is not set could be written so that it reaches the client, for
    /// this tool alone.
    pub annotations_slot: Option<Slot>,
    pub title_slot: Option<Slot>,
    pub description_slot: Option<Slot>,
    pub output_slot: Option<Slot>,
}

/// When a definition was registered. Those of different occasions may never be on one server together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Occasion {
    /// How often the place that makes the server had made one before.
    pub earlier_builds: u32,
    /// The function that led here, unless start-up was seen to call it.
    pub entry: Option<Span>,
}

/// How sure it is that a definition is served, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wiring {
    Trusted,
    /// Start-up was seen to register others, and not this one.
    Untraced,
    /// Nor does any code name the function that would. Only a loader that was not followed could call it. Or its
    /// server is a sample or a copy.
    Unnamed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolForm {
    /// A Python function given to a high-level server, by decorator or by call.
    PythonFunction,
    /// A FastAPI route.
    Route,
    /// `registerTool(name, config, handler)`.
    RegisterTool,
    /// `tool(name, description, shape, annotations, handler)`.
    PositionalTool,
    /// npm fastmcp's `addTool({..})`.
    AddTool,
    /// A framework's own form, in which fixes only fill slots and edit schemas and results.
    Framework,
    /// rmcp's `#[tool]`.
    ToolAttribute,
    /// rust-mcp-sdk's `#[mcp_tool]`.
    McpToolAttribute,
    /// An entry of a list that is sent as written: `Tool(..)`, `Tool::new(..)` or a literal.
    Listed,
    /// An entry of a saved `tools/list` reply.
    Saved,
}

/// A place where an option can be added.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slot {
    /// The expression to add it to.
    pub container: Span,
    /// What the option is called there; a project's own record may have its own word.
    pub key: SmolStr,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    /// A keyword argument of a Python call. The container may be a decorator with no parentheses.
    Keyword,
    /// A member of an object, dictionary or `json!` literal.
    Property,
    /// An argument of a TypeScript call, at this index.
    Argument(usize),
    /// `key = value` or `key(..)` in a Rust attribute, which may have no parentheses yet.
    Attribute,
    /// Hints written directly in a Rust attribute.
    FlatAttribute,
    /// A `.with_key(..)` call after a Rust constructor.
    Builder,
    /// The `None` of a Rust struct literal's field; the container is that `None`.
    Replace,
}

/// The source of one parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub form: DeclarationForm,
    /// The name as the handler spells it, which an alias or `rename` makes differ from the key.
    pub name: SmolStr,
    /// What findings underline: the name, or the shared definition that it refers to.
    pub anchor: Span,
    /// What a fix edits: the whole Python parameter or field, the Rust field, the zod expression
    /// or the schema literal. For a shared zod or literal schema it is the shared one.
    pub span: Span,
    /// In a schema that is built from calls, the one that makes the base type, after which bounds can go.
    pub base: Option<Span>,
    /// Whether the schema is written away from the name, so that others may use it too.
    pub is_shared: bool,
}

impl Declaration {
    /// Whether it is a parameter of the handler itself, which no other code can read or share.
    pub(crate) fn is_function_parameter(&self) -> bool {
        self.form == DeclarationForm::PythonParameter
    }

    /// Whether it is a field of a struct: its bounds are only published, and the struct's own
    /// methods may read it.
    pub(crate) fn is_struct_field(&self) -> bool {
        matches!(self.form, DeclarationForm::SchemarsField | DeclarationForm::McpSchemaField)
    }

    /// Whether it is part of a schema that can check values too.
    pub(crate) fn is_in_validator(&self) -> bool {
        use DeclarationForm::{ArkType, Effect3, Effect4, PythonField, Valibot, Zod};
        matches!(self.form, Zod | Valibot | ArkType | Effect3 | Effect4 | PythonField)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclarationForm {
    PythonParameter,
    /// A field of a pydantic model, dataclass or `TypedDict`.
    PythonField,
    Zod,
    TypeBox,
    Valibot,
    ArkType,
    Effect3,
    Effect4,
    /// A field, or an rmcp 0.1 parameter, described by schemars.
    SchemarsField,
    /// A field under rust-mcp-sdk's own `JsonSchema` derive.
    McpSchemaField,
    /// A JSON Schema literal.
    Literal,
}
