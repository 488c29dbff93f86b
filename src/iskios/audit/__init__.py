"""Verifies a kernel's protections from its bytes. Nothing here is shared with the compiler."""

from iskios.audit.results import ReadCounts, Report
from iskios.audit.verify import audit_file, audit_kernel, count_reads

__all__ = ["ReadCounts", "Report", "audit_file", "audit_kernel", "count_reads"]
