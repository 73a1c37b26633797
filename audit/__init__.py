"""Reading, verifying and replaying histories, with no trust in the server that wrote them."""

from drey.audit.report import Fault, Report
from drey.audit.verification import first_fault, verify

__all__ = ["Fault", "Report", "first_fault", "verify"]
