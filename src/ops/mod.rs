//! What each command means: a request in, a `Proposal` out.

pub mod add;
pub mod check;
pub mod edit;
pub mod fields;
pub mod fix;
pub mod history;
mod install;
pub mod new;
mod proposal;
pub mod relocate;
pub mod remove;
mod rewire;
pub mod selection;
mod share;
pub mod since_commit;
pub mod sync;
pub mod toggle;
pub mod update;
mod vet;
mod wire;

pub use proposal::{Proposal, carry_out};
