//! The ranges in which a docstring describes one field: a parameter, an attribute or a property.

use std::ops::Range;

use super::choices::ValueList;
use super::{Docstring, DocumentedDefaults, EntryKind};
use crate::syntax::{DefinitionId, DefinitionKind, ParsedModule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Entry(EntryKind),
    /// A property's own docstring.
    Getter,
    /// The string after an assignment.
    Attribute,
    /// A class's own prose, which matters for an Enum.
    Class,
}

#[derive(Clone, Debug)]
pub struct FieldDoc<'a> {
    pub role: Role,
    /// The definition whose docstring this is in.
    pub owner: DefinitionId,
    pub name: &'a str,
    pub docstring: &'a Docstring<'a>,
    pub description: Range<usize>,
    documented_type: Option<Range<usize>>,
}

impl<'a> FieldDoc<'a> {
    pub fn iter_fields(
        module: &'a ParsedModule,
        owner: DefinitionId,
        docstring: &'a Docstring<'a>,
    ) -> impl Iterator<Item = Self> {
        let own_role = match module[owner].kind {
            DefinitionKind::Function => has_property_decorator(module, owner).then_some(Role::Getter),
            DefinitionKind::Attribute => Some(Role::Attribute),
            DefinitionKind::Class => Some(Role::Class),
            DefinitionKind::Module => None,
        };
        let own = own_role.map(|role| Self {
            role,
            owner,
            name: module.get_name(owner),
            docstring,
            description: docstring.prose.clone(),
            documented_type: None,
        });
        own.into_iter().chain(docstring.entries.iter().filter(|entry| !entry.is_ambiguous).map(
            move |entry| Self {
                role: Role::Entry(entry.kind),
                owner,
                name: docstring.slice_text(&entry.name),
                docstring,
                description: entry.description.clone(),
                documented_type: entry.documented_type.clone(),
            },
        ))
    }

    /// For a string that describes only the field `name` of `owner`.
    pub fn from_whole_text(
        role: Role,
        owner: DefinitionId,
        name: &'a str,
        docstring: &'a Docstring<'a>,
    ) -> Self {
        let description = super::lines::trim(docstring.value.get_text(), 0..docstring.value.get_text().len());
        Self { role, owner, name, docstring, description, documented_type: None }
    }

    /// The whole docstring, which this field's ranges are in.
    pub fn get_text(&self) -> &'a str {
        self.docstring.value.get_text()
    }

    pub fn get_subject(&self, module: &ParsedModule) -> String {
        module
            .format_member_name(self.owner, if matches!(self.role, Role::Entry(_)) { self.name } else { "" })
    }

    /// The class that has this field. For a plain function's parameter there is none.
    pub fn find_class(&self, module: &ParsedModule) -> Option<DefinitionId> {
        [self.owner, module[self.owner].parent]
            .into_iter()
            .find(|&id| module[id].kind == DefinitionKind::Class)
    }

    pub fn parse_value_list(&self) -> Option<ValueList> {
        let in_type = self
            .documented_type
            .clone()
            .and_then(|documented_type| ValueList::parse_type(self.get_text(), documented_type));
        in_type.or_else(|| ValueList::parse_prose(self.get_text(), self.description.clone()))
    }

    pub fn parse_defaults(&self) -> Option<DocumentedDefaults> {
        DocumentedDefaults::parse(
            self.get_text(),
            self.name,
            &self.documented_type,
            &self.description,
            || self.description.end,
        )
        .into_consistent()
    }

    /// The documented type and the description, without `list`.
    pub fn iter_prose_around(&self, list: &ValueList) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let (text, list) = (self.get_text(), list.get_range());
        self.documented_type.clone().into_iter().chain([self.description.clone()]).flat_map(move |range| {
            if range.contains(&list.start) {
                [&text[range.start..list.start], &text[list.end..range.end]]
            } else {
                [&text[range], ""]
            }
        })
    }
}

fn has_property_decorator(module: &ParsedModule, function: DefinitionId) -> bool {
    module.iter_decorator_names(function).any(|name| name.ends_with("property"))
}

/// Whether a decorator marks `class` as generated, so that its getters repeat its `:param` entries.
pub fn is_generated_class(module: &ParsedModule, class: DefinitionId) -> bool {
    module.iter_decorator_names(class).any(|name| {
        name.ends_with("put_type") && matches!(name.rsplit('.').next(), Some("input_type" | "output_type"))
    })
}
