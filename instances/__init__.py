"""The instances that ship with certify."""
