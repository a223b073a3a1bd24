//! Tells the evaluator what the names of SDKs and schema libraries mean.

use super::registry::Registry;
use crate::eval::{Conventions, ModelBase, ModelMethod, Module, last_name};
use crate::syntax::ir::{ExprKind, SiteKind};
use crate::syntax::outline::{self, Node};

impl Conventions for Registry<'_> {
    fn model_base(&self, name: &str) -> Option<ModelBase> {
        match name {
            "BaseModel" => Some(ModelBase::Record),
            "BaseSettings" => Some(ModelBase::Settings),
            _ => None,
        }
    }

    fn model_method(&self, name: &str) -> Option<ModelMethod> {
        match name {
            "model_copy" => Some(ModelMethod::Copy),
            "model_dump" | "dict" => Some(ModelMethod::Dump),
            "parse" | "parseAsync" | "from_value" | "deserialize" => Some(ModelMethod::Parse),
            "model_validate" | "parse_obj" => Some(ModelMethod::Instantiate),
            "safeParse" | "safeParseAsync" => Some(ModelMethod::TryParse { data_key: "data" }),
            _ => None,
        }
    }

    fn is_field_specifier(&self, name: &str) -> bool {
        name == "Field"
    }

    fn is_transparent_wrapper(&self, name: &str) -> bool {
        matches!(name, "Parameters" | "Json")
    }

    fn may_serve(&self, module: &Module<'_>) -> bool {
        if module.ir.is_some_and(|ir| ir.sites.iter().any(|site| site.kind != SiteKind::Definition)) {
            return true;
        }
        let Some(file) = module.ir.filter(|_| !module.is_aside) else { return false };
        let (mut names_server, mut starts) = (false, false);
        outline::walk_module(file, &mut |node| {
            let name = match node {
                Node::Expr(expr)
                    if matches!(expr.kind, ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Path(_)) =>
                {
                    last_name(expr)
                }
                _ => return !(names_server && starts),
            };
            let is_in_name = |words: &[&str]| words.iter().any(|word| name.contains(word));
            names_server |= is_in_name(&["mcp", "MCP", "Mcp", "serve", "Server", "stdio"]);
            starts |= is_in_name(&["run", "serve", "connect", "start", "main"]);
            true
        });
        names_server && starts
    }
}
