//! The steps by which stepping tries harder.

use crate::number::Float128;

/// How hard a timeline tries. Questions climb these until the bounds settle them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// Doubles, dropping chances below about 1e-30.
    Quick,
    /// Doubles, dropping only chances that cannot matter.
    Deep,
    /// 128-bit floats, dropping chances below about 1e-48.
    Precise,
    /// 128-bit floats, dropping chances below about 1e-1288, so that even tiny ones can be
    /// compared.
    Utmost,
}

impl Effort {
    /// The next to try, when bounds on a chance of about this `size` were too wide.
    pub fn next(self, size: Float128) -> Option<Self> {
        match self {
            // Only a small chance can have suffered from what was dropped.
            Self::Quick if size < Float128::power_of_two(-30) => Some(Self::Deep),
            Self::Quick | Self::Deep if size >= Float128::power_of_two(-90) => Some(Self::Precise),
            Self::Utmost => None,
            _ => Some(Self::Utmost),
        }
    }
}
