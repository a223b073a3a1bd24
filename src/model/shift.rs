//! Moves every span of a part of the model to where it stands after an edit.

use super::*;
use crate::base::{Changes, Span};

pub(crate) trait Shift {
    fn shift(&mut self, changes: &Changes);
}

/// Lists each field of a struct: first those that hold spans, then the others. A new field will not compile unlisted.
macro_rules! shifts {
    ($($name:ident { $($moving:ident)+ $(; $($fixed:ident)+)? })+) => {$(
        impl Shift for $name {
            fn shift(&mut self, changes: &Changes) {
                let Self { $($moving,)+ $($($fixed: _,)+)? } = self;
                $($moving.shift(changes);)+
            }
        }
    )+};
}

shifts! {
    Server {
        anchor tools resources prompts reader instructions generated unread mistakes shadowed unregistered defects runtime;
        name language sdk may_have_more_tools
    }
    Runtime { transports features hazards command_line_prints unlisted masks_errors shared_connections; checks_callers flags_failures }
    Unread { span; cause }
    Resource { address definition }
    Address { span mime_type mime_type_slot; uri is_template is_mime_type_default }
    Prompt { definition }
    Tool {
        name_span title description partial_description annotations input output conditions origin behaviour effect;
        name validates_input
    }
    Origin {
        anchor definition occasion registration signature doc annotations_slot title_slot description_slot output_slot;
        form convention declared_name has_foreign_wrapper wiring loses_description parameters_of_settings
    }
    Occasion { entry; earlier_builds }
    Slot { container; key kind }
    Branch { choice; arm }
    Annotations { published lost left_behind }
    LostAnnotation { member; reason }
    Json { kind span }
    Member { key_span value declaration; key source has_lost_description }
    Declaration { anchor span base; form name is_shared }
    InferredEffect { evidence; kind is_proven is_open_world may_destroy }
    Behaviour {
        handler stopped_at effects returns failures error_data synchronous_calls prompt_texts uses hazards bulk;
        is_complete may_write awaits_unknown_work only_computes adds_up arguments_escape parses_arguments
        is_undispatched
    }
    Effect { span; target action detail is_certain is_incidental only_with }
    Return { span encoded flattened; printed_fields shape envelope tells_of_more may_identify labels }
    Failure { span delivery text_span catch_all; text has_cause parameter depth }
    Hazard { span; kind callee }
    ArgumentUse { span; parameter kind }
    FeatureUse { span; feature tool is_caught }
}

impl Shift for Span {
    fn shift(&mut self, changes: &Changes) {
        *self = changes.moved(*self);
    }
}

/// Its remedies are dropped: they were worked out for the old text.
impl Shift for Defect {
    fn shift(&mut self, changes: &Changes) {
        self.span.shift(changes);
        self.remedies.clear();
    }
}

impl Shift for JsonKind {
    fn shift(&mut self, changes: &Changes) {
        match self {
            Self::Array { items, .. } => items.shift(changes),
            Self::Object { members, .. } => members.shift(changes),
            Self::Unknown | Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_) => {}
        }
    }
}

impl Shift for Delivery {
    fn shift(&mut self, changes: &Changes) {
        if let Self::AsSuccess { result, .. } = self {
            result.shift(changes);
        }
    }
}

impl Shift for Evidence {
    fn shift(&mut self, changes: &Changes) {
        if let Self::Effect(effect) = self {
            effect.shift(changes);
        }
    }
}

impl<T: Shift> Shift for Fact<T> {
    fn shift(&mut self, changes: &Changes) {
        if let Self::Known(value, span) = self {
            value.shift(changes);
            span.shift(changes);
        }
    }
}

impl<T: Shift> Shift for Vec<T> {
    fn shift(&mut self, changes: &Changes) {
        self.iter_mut().for_each(|item| item.shift(changes));
    }
}

impl<T: Shift> Shift for Option<T> {
    fn shift(&mut self, changes: &Changes) {
        self.iter_mut().for_each(|item| item.shift(changes));
    }
}

impl<T: Shift> Shift for Box<T> {
    fn shift(&mut self, changes: &Changes) {
        T::shift(self, changes);
    }
}

impl<A: Shift, B: Shift> Shift for (A, B) {
    fn shift(&mut self, changes: &Changes) {
        self.0.shift(changes);
        self.1.shift(changes);
    }
}

impl Shift for String {
    fn shift(&mut self, _: &Changes) {}
}

impl Shift for Shape {
    fn shift(&mut self, _: &Changes) {}
}

impl Shift for Transport {
    fn shift(&mut self, _: &Changes) {}
}
