"""Computing for the app's visitors in other processes, so that the server stays free to answer."""
