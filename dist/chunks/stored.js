"use strict";const e=require("./rolldown-runtime.js");let t=require("node:path");const n=require("./rules.js");t=e.a(t,1);var r=/* @__PURE__ */ e.r({readStoredTable:()=>c,staleMessage:()=>l});const i=`<!-- arch-lint matrix start -->`,a=`<!-- arch-lint matrix end -->`,o=/^[ \t]*<!--\s*arch-lint matrix (start|end)\s*-->[ \t]*(?=\r?$)/gm,s=e=>e.split(/^(?=```)/m).map(e=>e.startsWith("```yaml")?e.replaceAll(`\r`,``):e.replace(/-{3,}|\s+/g,``)).join(``);function c(e,r){let c=t.default.resolve(r,e),l=n.u(r,c),u=n.g(r,r);n.f(u,c)&&n.r(c,u,l);let{text:d,encode:f}=n._(n.s(c)?n.a(c,l,n.b):Buffer.of()),p=[...d.matchAll(o)],m=({index:e})=>d.slice(0,e).split(`
`).length,h=p.find(([,e],t)=>e!==[`start`,`end`][t]||p.length===1);if(h)throw new n._t(`This marker is out of place. Keep one line ${i} and, below it, one line ${a}.`,{file:l,line:m(h)});let[g,_]=p,v=e=>d.includes(`\r
`)?e.replaceAll(`
`,`\r
`):e,y=d===``?``:v(d.endsWith(`
`)?`
`:`

`),[b,x,S]=g&&_?[d.slice(0,g.index+g[0].length),d.slice(g.index+g[0].length,_.index),d.slice(_.index)]:[d+y+i,``,v(`${a}
`)];return{file:c,name:l,line:g&&m(g),holds:e=>s(x)===s(e),with(e){let t=b+v(`

${e}
`)+S,r=f(t);if(n._(r).text===t)return r;throw new n._t(`This file is not UTF-8, so it cannot hold the table. Save it as UTF-8.`,{file:l})}}}function l({name:e,line:t}){return`${e} ${t===void 0?`holds no matrix`:`holds a stale matrix`}. Run \`arch-lint matrix --write ${e}\` with the same options, and commit the file.`}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return l}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return r}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return c}});