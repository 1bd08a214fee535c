//! Says what each kind of node in a syntax tree is. The grammars name their nodes alike, so one table serves them all.

use super::language::Language;
use super::outline::StatementKind;

/// What a kind of node means for an outline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeRole {
    /// Its children are statements.
    Block,
    Statement(StatementKind),
    Assignment,
    Call,
    Name,
    /// It stands for brackets that change nothing once the tree is built.
    Wrapper,
    /// It is a comment or punctuation.
    Ignored,
    Other,
}

impl NodeRole {
    /// Returns the role of each of the grammar's kinds of node, indexed by the kind's id.
    pub fn table(language: &Language, grammar: &tree_sitter::Language) -> Vec<Self> {
        let mut roles: Vec<Self> = Vec::new();
        for id in 0..grammar.node_kind_count() as u16 {
            let kind = grammar.node_kind_for_id(id).unwrap_or_default();
            roles.push(if grammar.node_kind_is_named(id) { role_of(language, kind) } else { role_of_literal(kind) });
        }
        roles
    }

    /// Tells whether the node only groups its children, and so adds nothing to the shape of a statement.
    pub fn only_groups(self) -> bool {
        matches!(self, Self::Block | Self::Wrapper)
    }
}

/// Returns the role of a keyword or a sign, which the grammar gives no name but its own text.
fn role_of_literal(text: &str) -> NodeRole {
    match text {
        "(" | ")" | "{" | "}" | ";" | "," | "\"" | "'" | "\n" | "end" | "then" | "do" => NodeRole::Ignored,
        _ => NodeRole::Other,
    }
}

#[rustfmt::skip]
fn role_of(language: &Language, kind: &str) -> NodeRole {
    use StatementKind::{Branch, Exit, Loop};
    match kind {
        _ if language.functions.contains(&kind) => NodeRole::Statement(StatementKind::Function),
        "translation_unit" | "program" | "module" | "source_file" | "compilation_unit" | "compound_statement" | "block"
        | "statement_block" | "statement_list" | "body_statement" | "block_body" | "then" | "do" | "do_group"
        | "class_body" | "interface_body" | "enum_body" | "constructor_body" | "declaration_list" | "switch_block"
        | "switch_body" | "match_block" | "field_declaration_list" | "enumerator_list" | "enum_variant_list"
        | "colon_block" | "labeled_statement" | "preproc_if" | "preproc_ifdef" | "preproc_else" | "preproc_elif" => NodeRole::Block,
        "if_statement" | "if_expression" | "if" | "unless" | "elsif" | "else" | "if_modifier" | "unless_modifier"
        | "else_clause" | "elif_clause" | "else_if_clause" | "switch_statement" | "switch_expression" | "case"
        | "expression_switch_statement" | "type_switch_statement" | "match_expression" | "match_statement" | "when"
        | "case_statement" | "switch_case" | "switch_default" | "switch_section" | "switch_block_statement_group"
        | "expression_case" | "default_case" | "match_arm" | "case_clause" | "case_item" | "try_statement"
        | "catch_clause" | "except_clause" | "finally_clause" | "rescue" => NodeRole::Statement(Branch),
        "for_statement" | "for_in_statement" | "for_range_loop" | "enhanced_for_statement" | "foreach_statement"
        | "c_style_for_statement" | "while_statement" | "do_statement" | "for_expression" | "while_expression"
        | "loop_expression" | "while" | "until" | "for" => NodeRole::Statement(Loop),
        "return_statement" | "return_expression" | "return" | "break_statement" | "break_expression" | "break"
        | "continue_statement" | "continue_expression" | "next" | "goto_statement" | "throw_statement"
        | "throw_expression" | "raise_statement" => NodeRole::Statement(Exit),
        "assignment_expression" | "assignment" | "augmented_assignment" | "augmented_assignment_expression"
        | "operator_assignment" | "assignment_statement" | "compound_assignment_expr" | "short_var_declaration"
        | "variable_assignment" | "init_declarator" | "declaration" | "field_declaration" | "variable_declarator"
        | "let_declaration" | "var_spec" | "const_spec" | "const_item" | "update_expression" | "parameter"
        | "parameter_declaration" | "formal_parameter" | "simple_parameter" | "preproc_def" | "enumerator" => NodeRole::Assignment,
        "call_expression" | "call" | "method_invocation" | "invocation_expression" | "function_call_expression"
        | "member_call_expression" | "scoped_call_expression" | "macro_invocation" | "command" => NodeRole::Call,
        "identifier" | "field_identifier" | "property_identifier" | "private_property_identifier" | "name" | "word"
        | "shorthand_property_identifier" | "variable_name" | "instance_variable" | "constant" => NodeRole::Name,
        "parenthesized_expression" | "parenthesized_statements" | "expression_statement" => NodeRole::Wrapper,
        "comment" | "line_comment" | "block_comment" | "line_continuation" | "string_start" | "string_end" => NodeRole::Ignored,
        _ => NodeRole::Other,
    }
}
