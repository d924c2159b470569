"""What every subject needs: arrays, errors, parameters, progress and the counting oracle."""
