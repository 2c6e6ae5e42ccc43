//! Prepares the sources of intact text: the reference, and the other checked files.

use std::path::Path;
use std::sync::Arc;

use super::error::CliError;
use crate::linter::FileKind;
use crate::project::CheckedFiles;
use crate::workspace::config::{Config, Resolver};
use crate::workspace::discovery::{self, Target};

/// Fails, before anything is written, if a reference is not a release of the checked package.
pub fn prepare_references(targets: &[Target], resolver: &Resolver) -> Result<(), CliError> {
    if let Some(files) = CheckedFiles::new(targets.iter().map(|target| &target.path)).map(Arc::new) {
        targets.iter().for_each(|target| target.config.project.set_checked_files(&files));
    }
    let mut configs: Vec<&Config> = Vec::new();
    for Target { config, .. } in
        targets.iter().filter(|target| target.config.project.get_reference().is_some())
    {
        if !configs.iter().any(|seen| Arc::ptr_eq(&seen.project, &config.project)) {
            configs.push(config);
        }
    }
    configs.into_iter().try_for_each(|config| {
        let Some(reference) = config.project.get_reference() else { return Ok(()) };
        // A reference in other languages has no modules to compare.
        if !reference.has_python_files() && targets.iter().any(|target| target.kind == FileKind::Text) {
            return Ok(());
        }
        reference.check_relation(iter_project_files(config, targets)).or_else(|error| {
            // A configured reference applies to a whole project, of which this run may be a part.
            let directory = config.reference_scope.clone().ok_or(error)?;
            // A hook passes the changed files, and the package may not be under version control.
            if targets.iter().all(|target| target.is_named) {
                return Ok(());
            }
            let all_targets = discovery::discover(&[directory], false, resolver)?.targets;
            reference.check_relation(iter_project_files(config, &all_targets)).map_err(CliError::from)
        })
    })
}

/// The reference may be inside the project; its own files are omitted, since they always match it.
fn iter_project_files<'a>(config: &Config, targets: &'a [Target]) -> impl Iterator<Item = &'a Path> {
    let reference = config.project.get_options().reference.as_deref();
    let is_in_project = move |target: &&Target| {
        target.kind == FileKind::Python
            && Arc::ptr_eq(&target.config.project, &config.project)
            && !reference.is_some_and(|reference| target.path.starts_with(reference))
    };
    targets.iter().filter(is_in_project).map(|target| target.path.as_path())
}
