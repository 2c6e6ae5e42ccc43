//! Converts a panic in one file's check to an error, so that the other files are still checked.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// `Some` while this thread is inside [`catch_panic`]; the hook then stores the panic's description.
    static DESCRIPTION: RefCell<Option<String>> = const { RefCell::new(None) };
}

#[derive(Debug, thiserror::Error)]
#[error("not checked, because of a bug in doclint: {0}")]
pub struct PanicError(String);

pub fn catch_panic<T>(job: impl FnOnce() -> T) -> Result<T, PanicError> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let default_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            DESCRIPTION.with_borrow_mut(|description| match description {
                Some(description) => *description = info.to_string().replace('\n', " "),
                None => default_hook(info),
            });
        }));
    });
    let outer = DESCRIPTION.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(job));
    let description = DESCRIPTION.replace(outer).unwrap_or_default();
    result.map_err(|_| PanicError(description))
}

#[cfg(test)]
mod tests {
    use super::catch_panic;

    #[test]
    fn panic_becomes_an_error_and_the_next_job_runs() {
        let message = catch_panic(|| panic!("no such span")).unwrap_err().to_string();
        assert!(message.contains("panics.rs") && message.ends_with("no such span"), "{message}");
        assert_eq!(catch_panic(|| 7).unwrap(), 7);
    }
}
