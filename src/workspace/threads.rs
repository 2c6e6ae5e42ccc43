//! The threads that checks run on.

use std::sync::LazyLock;

/// Rules recurse as deep as Python nests. The memory is only reserved until it is used.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot start a thread: {0}")]
pub struct ThreadError(pub String);

/// Must precede any use of rayon, whose default pool has small stacks. A short run never calls it.
pub fn start_pool() -> Result<(), ThreadError> {
    static RESULT: LazyLock<Result<(), ThreadError>> = LazyLock::new(|| {
        let result = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global();
        result.map_err(|error| ThreadError(error.to_string()))
    });
    RESULT.clone()
}
