//! Adds options to the registration of a tool.

use super::fixer::Fixer;
use super::source::{Element, List, Node};
use super::syntax::Written;
use crate::model::Slot;

/// What a record calls the function of its tool.
const HANDLER_KEYS: &[&str] = &["handler", "execute", "run", "callback"];

impl<'a> Fixer<'a> {
    /// Writes an option, whose `value` is code, into its slot.
    pub(super) fn fill(&self, slot: &Slot, value: &str) -> Written {
        self.require(
            !self.is_in_shared_code(slot),
            "the registration stands in a loop or a helper, where the next tool would get the same",
        )?;
        (self.open(slot.container.file)?.syntax().options.fill)(self, slot, value)
    }

    pub(super) fn fill_text(&self, slot: &Slot, text: &str) -> Written {
        self.fill(slot, &self.open(slot.container.file)?.string(text))
    }

    /// Fills a slot among named options.
    pub(super) fn add_option(&self, slot: &Slot, value: &str) -> Written {
        let key = slot.key.as_str();
        let Some(list) = self.options(slot) else {
            let option = self.open(slot.container.file)?.named_arguments(&[(key, value.to_owned())]);
            return self.open_options(slot, &option);
        };
        if list.get(key).is_some() || list.has_spread() {
            return list.set(&[(key, value.to_owned())]);
        }
        list.node.note_new_member(key);
        list.insert(usual_place(&list, key), &[list.entry(key, value)]);
        Some(())
    }

    /// The list that a slot of named options is in; `None` when it has no parentheses yet.
    pub(super) fn options(&self, slot: &Slot) -> Option<List<'a>> {
        self.holder(slot)?.list()
    }

    /// Gives a bare decorator or attribute its first options.
    pub(super) fn open_options(&self, slot: &Slot, options: &[String]) -> Written {
        let holder = self.holder(slot)?;
        holder.is(holder.syntax().options.bare_holders).then(|| holder.append(format!("({})", options.join(", "))))
    }

    /// Whether the slot is in a loop over definitions that are written elsewhere, or in a helper that is called with one.
    fn is_in_shared_code(&self, slot: &Slot) -> bool {
        let Some((tool, container)) = self.tool().zip(self.node(slot.container)) else { return false };
        let is_loop = |node: &Node| node.is(node.grammar().loops) || ["forEach", "map"].contains(&node.called());
        let is_handed_on = self.node(tool.origin.definition).is_some_and(|definition| !definition.called().is_empty());
        let is_helper = |node: &Node| is_handed_on && node.is_function() && !node.span().contains(tool.name_span);
        !slot.container.contains(tool.name_span)
            && !tool.origin.definition.contains(slot.container)
            && container.ancestors().skip(1).any(|node| is_loop(&node) || is_helper(&node))
    }

    fn holder(&self, slot: &Slot) -> Option<Node<'a>> {
        let container = self.value(slot.container)?;
        (container.syntax().options.holder)(container, slot)
    }
}

/// Where authors put an option in a record: the description after the name, the rest before the handler.
fn usual_place(list: &List, key: &str) -> Option<usize> {
    if !list.node.is_object() {
        return None;
    }
    if ["title", "description"].contains(&key) {
        let name = list.elements.iter().rposition(|element| ["name", "title"].contains(&element.name()));
        return Some(name.map_or(0, |index| index + 1));
    }
    let is_handler = |element: &Element| element.value[0].is_function() || HANDLER_KEYS.contains(&element.name());
    list.elements.iter().position(is_handler)
}
