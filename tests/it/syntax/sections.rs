use mcp_analyzer::syntax::{parse, parse_tree, reparse};
use tree_sitter::Node;

use super::{CONSTRUCTS, SERVERS, source};

const AWKWARD: &str = "import a\r\nb = 1; c = 2\r\n# above\r\n\r\n@d\r\ndef e():\r\n    f = '''\r\n# text'''\r\n    # inside\r\n\r\n# é\r\nclass G: pass\r\nh = (\r\n1)\r\ndef i(): pass";

fn nodes(node: Node) -> Vec<(u16, usize, usize)> {
    let mut all = vec![(node.kind_id(), node.start_byte(), node.end_byte())];
    all.extend(node.children(&mut node.walk()).flat_map(nodes));
    all
}

#[test]
fn sections_have_the_nodes_of_the_whole_tree() {
    let valid = CONSTRUCTS[0].1.split("\n\n").filter(|it| parse(&source("py", it)).unwrap().sections.is_some());
    for text in [SERVERS[0].1, AWKWARD, &Vec::from_iter(valid).join("\n\n")] {
        let file = source("py", text);
        let (sections, whole) = (parse(&file).unwrap().sections.unwrap(), parse_tree(&file).unwrap());
        let mut roots = Vec::new();
        for statement in whole.root_node().children(&mut whole.walk()) {
            let written = &text[statement.byte_range()];
            let root = sections.tree(text, statement.byte_range()).expect(written).root_node();
            let same = root.children(&mut root.walk()).find(|it| it.start_byte() == statement.start_byte());
            assert_eq!(nodes(same.unwrap()), nodes(statement), "{written}");
            roots.push(root.start_byte());
        }
        roots.dedup();
        assert!(roots.len() > 2);
        assert!(sections.tree(text, 0..text.len()).is_none());
    }
}

#[test]
fn python_that_only_the_grammar_rejects_has_no_errors_after_an_edit() {
    let version = |body: &str| source("py", &format!("@m.tool\ndef a(): pass\ndef f{body}: pass\n"));
    let (mut old_source, rejected) = (version("()"), "[T = int]()");
    let mut old = parse(&old_source).unwrap();
    for (body, is_valid) in [("(b)", true), (rejected, true), ("(", false), (rejected, true)] {
        let new_source = version(body);
        let new = reparse(&new_source, &old_source, &old).unwrap();
        assert_eq!(new.module, parse(&new_source).unwrap().module);
        assert_eq!((new.module.errors.is_empty(), new.module.sites.len()), (is_valid, 1), "{body}");
        (old_source, old) = (new_source, new);
    }
    let file = version(rejected);
    let sections = parse(&file).unwrap().sections.unwrap();
    assert!(sections.tree(&file.text, 0..1).is_some());
    assert!(sections.tree(&file.text, file.text.len() - 2..file.text.len()).is_none());
}
