//! The modules depend one way, in the order that `docs/architecture.md` gives.

use std::fs;
use std::path::Path;

use crate::sandbox::{REPOSITORY, list_files_under};
use regex::Regex;

#[test]
fn each_module_uses_only_those_above_it() {
    let page = include_str!("../../docs/architecture.md");
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    let layers: Vec<&str> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let rank = |module: &str| {
        layers
            .iter()
            .position(|layer| *layer == module)
            .unwrap_or_else(|| panic!("the page lacks `{module}`"))
    };
    let uses = Regex::new(r"\bcrate::(?:(\w+)|\{([\w, ]+)\})").unwrap();
    let root = Path::new(REPOSITORY).join("src");
    for file in list_files_under(&root).filter(|file| !file.ends_with("lib.rs") && !file.ends_with("main.rs"))
    {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let own = rank(top.trim_end_matches(".rs"));
        for (_, [names]) in
            uses.captures_iter(&fs::read_to_string(&file).unwrap()).map(|found| found.extract())
        {
            for used in names.split(", ") {
                assert!(rank(used) <= own, "{} uses `{used}`", file.display());
            }
        }
    }
}
