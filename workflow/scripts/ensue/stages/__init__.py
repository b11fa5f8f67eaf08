"""What each job does. A stage is one declaration in any module of this folder; see `records/stages.py`.

Planning reads these modules, so each stage imports what it needs inside its function.
"""
