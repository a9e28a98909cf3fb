//! What the text of a GDScript shows about its func_godot hooks.

/// The statements inside the hooks of `sources`, without their indentation and comments.
pub fn statements(sources: &[String]) -> Vec<&str> {
    let (mut statements, mut is_inside) = (Vec::new(), false);
    for line in sources.iter().flat_map(|source| source.lines()) {
        let code = line.split('#').next().unwrap_or_default();
        if code.starts_with(|first: char| !first.is_whitespace() && first != ')') {
            is_inside = code.starts_with("func _func_godot_");
        } else if is_inside {
            statements.push(code.trim());
        }
    }
    statements
}

/// Whether one of them assigns to the variable `name` or to a part of it.
pub fn fills(statements: &[&str], name: &str) -> bool {
    statements.iter().filter_map(|statement| statement.trim_start_matches("self.").strip_prefix(name)).any(|rest| {
        let is_whole_name = !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
        is_whole_name && [".append", ".push_", ".assign", "="].iter().any(|change| rest.contains(change))
    })
}

/// Whether one of them leaves work for a later frame.
pub fn defers(statements: &[&str]) -> bool {
    statements.iter().any(|statement| statement.contains("_deferred(") || statement.contains("await "))
}
