protocol: json-http
