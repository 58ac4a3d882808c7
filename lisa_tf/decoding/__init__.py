"""The stage after the network: from scores to label ids that form legal trees and spans."""
