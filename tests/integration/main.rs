//! All integration tests, in one binary so that it is linked once.

mod ansible;
mod cases;
mod choices;
mod cli;
mod layers;
mod markup;
mod references;
mod rule_pages;
mod sandbox;
mod semantic;
mod signature;
mod support;
mod text;
