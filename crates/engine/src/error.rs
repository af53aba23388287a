use askance_gpu::GpuError;

use crate::SettingError;

/// Why a picture could not be prepared or rendered. Each message gives the cause and the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or the gaze is out of range.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// A picture or an output buffer has the wrong size or values.
    #[error("{0}")]
    Picture(String),
    /// There is no GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The picture does not fit in the memory that the process may use.
    #[error("{0}")]
    Memory(String),
}

impl Error {
    pub(crate) fn gpu(error: GpuError) -> Self {
        Self::Gpu(error.to_string())
    }
}
