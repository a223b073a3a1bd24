//! What a version of an SDK or schema library can do, or needs. Never who it is: `catalog` knows that.

use super::Format;
use super::Release;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Capabilities {
    pub(crate) has_annotations: bool,
    /// The release to upgrade to, where a later one has annotations and this one has none.
    pub(crate) annotations_come_with: Option<Release>,
    /// Likewise for output schemas.
    pub(crate) output_schemas_come_with: Option<Release>,
    /// A title beside the annotations; one inside them came with them.
    pub has_title: bool,
    /// Whether an output schema can be added without harm.
    pub has_output_schema: bool,
    /// Whether it leaves out annotations and output schemas, whatever the author writes.
    pub publishes_inputs_only: bool,
    /// Whether every tool gets a title, so that one says nothing about the author.
    pub makes_up_titles: bool,
    /// Whether it fails on an output schema whose root is not an object.
    pub needs_object_output: bool,
    /// Whether a second tool of one name makes it throw at start-up.
    pub refuses_duplicate_names: bool,

    /// Whether a server whose transport was not seen may be on stdio.
    pub may_default_to_stdio: bool,
    /// Whether it keeps stray output and child processes away from the protocol's streams.
    pub shields_stdio: bool,
    /// Whether it decodes a text that looks like JSON, for a parameter that takes text or null.
    pub decodes_optional_text: bool,
    pub(crate) plain_handlers: PlainHandlers,
    /// Whether it serves HTTP with no check of Host or Origin, unless the author asks for one.
    pub(crate) trusts_any_origin: bool,
    /// Whether it speaks revision 2026-07-28, on which a server cannot send requests to its client.
    pub(crate) refuses_pushed_requests: bool,
    /// Whether its tool decorator gives an object that cannot be called.
    pub(crate) decorates_into_objects: bool,
    /// Whether its client holds the structured content of an error against the output schema.
    pub(crate) checks_error_content: bool,
    /// Whether it publishes an output that is no object under `result`, and puts the value there.
    pub(crate) wraps_other_outputs: bool,
    /// Whether it refuses `..` and absolute paths in the variables of a resource template.
    pub(crate) vets_template_paths: bool,

    /// Whether a prompt fails when it returns its messages as plain records.
    pub needs_message_objects: bool,
    /// The error whose message always reaches the model.
    pub tool_error: Option<Export>,
    /// A [`Convention`] may know better.
    pub error_advice: ErrorAdvice,
    /// Whether the model never sees the message of an error other than `tool_error`.
    pub withholds_unexpected_errors: bool,
    /// Whether a setting of the server has that effect.
    pub can_mask_errors: bool,
    /// Whether a protocol error from a handler is sent as a JSON-RPC error, and not as a result.
    pub passes_protocol_errors: bool,
    pub dispatcher_errors: DispatcherErrors,

    /// Whether a plain record with `content` is taken for the result itself.
    pub sends_results_as_written: bool,
    /// Whether each item of a returned list becomes a block of its own.
    pub splits_returned_lists: bool,
    /// Whether a record that a handler returns becomes both text and structured content.
    pub structures_handler_records: bool,
    /// The same for a record that the author's own dispatcher returns.
    pub structures_dispatcher_records: bool,
    /// Whether a handler that returns a whole result can have an output schema stated beside it.
    pub takes_output_schema_beside_result: bool,
    pub raw_shapes: RawShapes,

    /// Whether the protocol has types here, such as `ToolAnnotations`, and not just plain records.
    pub has_protocol_types: bool,
    /// Where a fix can import those types from.
    pub types_module: Option<&'static str>,
    /// The type there that makes a block of text.
    pub text_block_type: Option<&'static str>,
    pub construction: Construction,
    pub field_spelling: FieldSpelling,
    /// Whether the documented spelling of those fields is snake case.
    pub prefers_snake_case_fields: bool,
    /// Whether a listed tool reaches the client as it is written, whatever keys the SDK knows.
    pub sends_lists_as_written: bool,
    /// Whether a result is made from whatever plain value a handler returns.
    pub converts_results: bool,
    /// The macro that makes a JSON object.
    pub object_macro: Option<&'static str>,
}

impl Capabilities {
    /// Of code that speaks the protocol itself: it can send anything, and does nothing unasked.
    pub(crate) const PLAIN: Self = Self {
        has_annotations: true,
        annotations_come_with: None,
        output_schemas_come_with: None,
        trusts_any_origin: false,
        refuses_pushed_requests: false,
        decorates_into_objects: false,
        checks_error_content: false,
        wraps_other_outputs: false,
        vets_template_paths: false,
        needs_message_objects: false,
        has_title: true,
        has_output_schema: true,
        publishes_inputs_only: false,
        makes_up_titles: false,
        needs_object_output: false,
        refuses_duplicate_names: false,
        may_default_to_stdio: false,
        shields_stdio: false,
        decodes_optional_text: false,
        plain_handlers: PlainHandlers::Unknown,
        tool_error: None,
        error_advice: ErrorAdvice::Return("Add isError: true"),
        withholds_unexpected_errors: false,
        can_mask_errors: false,
        passes_protocol_errors: false,
        dispatcher_errors: DispatcherErrors::Unknown,
        sends_results_as_written: true,
        splits_returned_lists: false,
        structures_handler_records: false,
        structures_dispatcher_records: false,
        takes_output_schema_beside_result: false,
        raw_shapes: RawShapes::Unusual,
        has_protocol_types: false,
        types_module: None,
        text_block_type: None,
        construction: Construction::Plain,
        field_spelling: FieldSpelling::Unknown,
        prefers_snake_case_fields: false,
        sends_lists_as_written: false,
        converts_results: false,
        object_macro: None,
    };
}

/// A name that a library exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Export {
    pub module: &'static str,
    pub name: &'static str,
}

/// Where a handler that is not `async` runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PlainHandlers {
    /// There may be no event loop at all.
    Unknown,
    InThread,
    /// On the event loop, which the author has little reason to expect.
    OnLoop,
    /// On the event loop, as all code of the language does.
    LikeAsync,
}

/// What becomes of an error that leaves the author's own `tools/call` handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DispatcherErrors {
    Unknown,
    /// An error result with the message.
    ErrorResult,
    /// Its message is replaced.
    Withheld,
    /// A JSON-RPC error.
    ProtocolError,
}

/// Whether an object schema is given as a plain object of its fields' schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RawShapes {
    Unusual,
    Usual,
    /// Nothing else is taken.
    Required,
}

/// How results and annotations are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Construction {
    /// With literals or keyword arguments.
    Plain,
    /// With `success(..)`, `error(..)`, `structured(..)` and chains of setters.
    Builders,
    /// With `text_content(..)`, `CallToolError` and struct literals.
    Structs,
}

/// A function of the result type that makes a success, and its twin that makes an error, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResultConstructor {
    pub success: &'static str,
    pub error: Option<&'static str>,
}

impl Construction {
    pub(crate) fn result_constructors(self) -> &'static [ResultConstructor] {
        match self {
            Self::Plain => &[],
            Self::Builders => &[
                ResultConstructor { success: "success", error: Some("error") },
                ResultConstructor { success: "structured", error: Some("structured_error") },
            ],
            Self::Structs => &[ResultConstructor { success: "text_content", error: None }],
        }
    }
}

/// How the fields of the protocol's types are spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FieldSpelling {
    Unknown,
    /// `is_error` is ignored.
    CamelCaseOnly,
    /// `is_error` may be written for `isError`.
    SnakeCaseToo,
}

/// What follows from the way in which one tool is registered. An SDK may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Convention {
    /// Whether the author's own list is sent, and the author's own dispatcher answers calls.
    pub is_listed_by_hand: bool,
    /// Whether a library that has no reader calls the handler, and may make anything of its result.
    pub is_called_unseen: bool,
    /// Whether the author's code picks the handler by the tool's name.
    pub is_dispatched_by_name: bool,
    /// Whether a tool with no documentation gets a description made from its name.
    pub makes_up_description: bool,
    /// Whether a plain handler runs in a thread, whatever [`Capabilities::plain_handlers`] says.
    pub runs_plain_handlers_in_thread: bool,
    /// Goes before [`Capabilities::error_advice`].
    pub error_advice: Option<ErrorAdvice>,
    /// Whether a returned list of blocks is sent with no structured content.
    pub leaves_blocks_unstructured: bool,
    /// Whether returned text is sent with no structured content.
    pub leaves_text_unstructured: bool,
    /// Whether results are converted to the declared type where they can be, and put under
    /// `result` when that is no object.
    pub coerces_results: bool,
    /// Whether the structured content of a whole result is held against the output schema.
    pub checks_structured_content: bool,
    pub checked_bare_results: BareResults,
    /// Whether a returned object is data, unless its `content` is a list or it has structured content.
    pub takes_objects_as_data: bool,
}

impl Convention {
    pub(crate) const PLAIN: Self = Self {
        is_listed_by_hand: false,
        is_called_unseen: false,
        is_dispatched_by_name: false,
        makes_up_description: false,
        runs_plain_handlers_in_thread: false,
        error_advice: None,
        leaves_blocks_unstructured: false,
        leaves_text_unstructured: false,
        coerces_results: false,
        checks_structured_content: false,
        checked_bare_results: BareResults::None,
        takes_objects_as_data: false,
    };
}

/// Which values that are returned outside a result are held against the output schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BareResults {
    None,
    /// Records that were not encoded as text.
    Records,
    All,
}

/// What a fix can write with the project's schema library. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SchemaCapabilities {
    /// The formats of text that it has a check for.
    pub formats: &'static [Format],
    /// Whether formats are types of their own, in every version that the project allows.
    pub has_format_types: bool,
    /// Whether any keyword can be added to a field, in every version that the project allows.
    pub takes_any_keyword: bool,
}

/// How to report a failure, as the start of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ErrorAdvice {
    Return(&'static str),
    Raise(&'static str),
}
