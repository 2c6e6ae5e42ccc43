//! The Ansible rules.

mod dependencies;
mod examples;
mod files;
mod fix_safety;
mod fixes;
mod references;
mod returns;
mod spec;
mod support;
