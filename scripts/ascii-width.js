// Stands in for string-width within yargs. Its Unicode tables take longer to load than all the rest of yargs,
// and the only text that it measures is our help, which is ASCII.
export default (text) => text.length;
