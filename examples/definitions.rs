//! Prints what doclint extracts from each file named on standard input, as one line of JSON a file.
//! `scripts/compare_with_cpython.py` reads it.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use doclint::source::{SourceFile, Span};
use doclint::syntax::{DefinitionId, ParsedModule};
use serde_json::{Value, json};

fn describe(module: &ParsedModule, id: DefinitionId) -> Value {
    let line = |span: Span| module.get_source().find_line_number(span.start());
    let parameters = module.get_header(id).map(|header| {
        let described = header.parameters.iter().map(|parameter| {
            let (has_annotation, has_default) = (parameter.annotation.is_some(), parameter.default.is_some());
            json!([&module[parameter.name], format!("{:?}", parameter.kind), has_annotation, has_default])
        });
        described.collect::<Value>()
    });
    let docstring = module[id].docstring.and_then(|span| module.decode_string(span));
    json!({
        "kind": format!("{:?}", module[id].kind),
        "name": module.get_qualified_name(id),
        "line": (id != DefinitionId::MODULE).then(|| line(module.get_statements()[module[id].statement].span)),
        "parameters": parameters,
        "docstring": docstring.as_ref().map(|value| value.get_text()),
    })
}

fn definitions(path: &str) -> Result<Value, Box<dyn Error>> {
    let source = Arc::new(SourceFile::read_python(Path::new(path))?);
    let module = ParsedModule::parse(source).map_err(|error| format!("{error:?}"))?;
    Ok(module.iter_definitions().map(|id| describe(&module, id)).collect())
}

fn main() -> std::io::Result<()> {
    for path in std::io::stdin().lines() {
        println!("{}", definitions(&path?).unwrap_or_else(|error| json!([{ "error": error.to_string() }])));
    }
    Ok(())
}
