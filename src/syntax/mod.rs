//! Python source: a statement index of the whole file, and tree-sitter for the parts that rules read.

pub mod ast;
pub mod binding;
mod binding_index;
mod expression;
mod full_parse;
mod header;
mod header_tree;
mod import;
mod keyword;
mod lexer;
mod line_targets;
mod literal;
mod module;
mod mutation_index;
mod number;
mod operand;
mod parse_cache;
mod scanner;
mod search;
pub mod snippet;
mod statement;
mod string;
mod visitor;
mod words;

pub use expression::parse_expression;
pub use header::{Assignment, Header, Parameter, ParameterKind};
pub use lexer::{MAX_BRACKET_DEPTH, StringFlags, Token, TokenKind, Tokens, is_word_byte, scan_string};
pub use line_targets::{LineTarget, iter_top_level_names, read_plain_export_list, visit_line_targets};
pub use literal::{LiteralOperation, LiteralStatement, LiteralTarget};
pub use module::{Definition, DefinitionId, DefinitionKind, ParsedModule, Region, StatementId};
pub use scanner::{MAX_BLOCK_DEPTH, ScanError, Statement, StatementKind};
pub use search::Prefilter;
pub use string::{
    MALFORMED_ESCAPE, STRICT_ESCAPES, StringLiteral, decode_string_span, encode_string_edit,
    escape_string_text,
};

#[cfg(test)]
mod tests;
