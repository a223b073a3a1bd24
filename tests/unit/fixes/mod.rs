//! Each rule's fixes, on the cases in `cases/<rule>.txt`. The diffs are kept as snapshots;
//! `INSTA_UPDATE=always cargo test --lib fixes` rewrites them.

mod applying;
mod harness;

use crate::rules;

macro_rules! fixes {
    ($($test:ident),* $(,)?) => {
        const TESTED: &[&str] = &[$(stringify!($test)),*];
        $(#[test]
        fn $test() {
            let rule = stringify!($test).replace('_', "-");
            let diffs = harness::check_cases(&rule);
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(rule, diffs);
            });
        })*
    };
}

fixes![
    array_without_items,
    contradictory_annotations,
    deprecated_feature,
    error_as_success,
    hidden_error_message,
    incomplete_annotations,
    invalid_annotation,
    invalid_tool_name,
    missing_annotations,
    missing_description,
    missing_enum,
    missing_format,
    missing_output_schema,
    missing_structured_content,
    return_type_mismatch,
    sdk_misuse,
    sdk_version_mismatch,
    invalid_default,
    unportable_format,
    object_without_properties,
    unawaited_context_call,
    missing_timeout,
    wrong_mime_type,
    option_injection,
    stdout_pollution,
    subprocess_inherits_stdin,
    swallowed_exception,
    unbounded_number,
    undocumented_parameter,
    unenforced_constraint,
    unknown_required_property,
    unrepresentable_type,
    untyped_parameter,
    wrong_read_only_hint,
];

#[test]
fn every_fixable_rule_has_cases() {
    let fixable = rules::all().filter(|rule| rule.has_fix).map(|rule| rule.name.replace('-', "_"));
    assert_eq!(Vec::from_iter(fixable.filter(|name| !TESTED.contains(&name.as_str()))), [""; 0]);
}
