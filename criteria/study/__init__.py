"""The comparison study: clinicians judge the methods' suggestions without knowing whose they are."""
