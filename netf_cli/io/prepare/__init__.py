"""The last stage: raw series to the clean ones, or the windows, that methods get."""
