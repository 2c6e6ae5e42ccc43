//! Value lists, getters and generator damage.

mod declared_values;
mod fields;
